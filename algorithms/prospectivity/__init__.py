"""Mineral prospectivity by a Bayesian least-squares SVM, beside weights of evidence."""

from algorithms.prospectivity.analysis import analyse
from algorithms.prospectivity.examples import EXAMPLES
from algorithms.prospectivity.inputs.catalogue import features, layer, raster
from algorithms.prospectivity.presentation.export import write_map, write_results, write_targets
from algorithms.prospectivity.presentation.maps import maps_of
from algorithms.prospectivity.recipes import Pattern
from algorithms.prospectivity.result import Result
from algorithms.prospectivity.study import Ground, Model, Study, Targeting, Validation, Weighting

__all__ = [
    "EXAMPLES",
    "Ground",
    "Model",
    "Pattern",
    "Result",
    "Study",
    "Targeting",
    "Validation",
    "Weighting",
    "analyse",
    "features",
    "layer",
    "maps_of",
    "raster",
    "write_map",
    "write_results",
    "write_targets",
]
