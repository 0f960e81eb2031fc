"""Mineral prospectivity by a Bayesian least-squares SVM, beside weights of evidence."""

from algorithms.prospectivity.analysis import analyse
from algorithms.prospectivity.examples import EXAMPLES
from algorithms.prospectivity.inputs.catalogue import derived, features, layer, raster, saved_model
from algorithms.prospectivity.layer_steps import Calculate, Contacts, Filter, Group
from algorithms.prospectivity.presentation.export import write_map, write_model, write_results, write_targets
from algorithms.prospectivity.presentation.maps import maps_of
from algorithms.prospectivity.recipes import Membership, Pattern
from algorithms.prospectivity.result import Result
from algorithms.prospectivity.study import Fuzzy, Ground, Model, Outline, Study, Targeting, Validation, Weighting
from algorithms.prospectivity.untrained import UntrainedResult

__all__ = [
    "EXAMPLES",
    "Calculate",
    "Contacts",
    "Filter",
    "Fuzzy",
    "Ground",
    "Group",
    "Membership",
    "Model",
    "Outline",
    "Pattern",
    "Result",
    "Study",
    "Targeting",
    "UntrainedResult",
    "Validation",
    "Weighting",
    "analyse",
    "derived",
    "features",
    "layer",
    "maps_of",
    "raster",
    "saved_model",
    "write_map",
    "write_model",
    "write_results",
    "write_targets",
]
