"""What the window may use besides the package's own exports. Unlike those, it can change between releases."""

from algorithms.prospectivity.evidence.sites import FEWEST_SITES, STATUS_NAMES, Status
from algorithms.prospectivity.grid.cells import Grid, distance_text
from algorithms.prospectivity.inputs.attributes import Inputs, origins_of, read_inputs
from algorithms.prospectivity.inputs.catalogue import Origin, is_table, origins_in
from algorithms.prospectivity.inputs.offers import LABELLED, MULTI_ELEMENT, SKIP, Offer, offers_among, suggested_roles
from algorithms.prospectivity.inputs.uses import PLACES, ROLES, Use, put_to_use
from algorithms.prospectivity.layer_steps import FILTERS, LayerStep, step_named
from algorithms.prospectivity.models.fuzzy import curve, ends
from algorithms.prospectivity.presentation.maps import Map, Reader, peaks
from algorithms.prospectivity.presentation.preview import Preview, preview
from algorithms.prospectivity.recipes import MAKES, Features, Layer, Raster, Recipe
from algorithms.prospectivity.scored import ScoredMap, share_text
from algorithms.prospectivity.study import MOST_LAYERS, Appearance, Page
from algorithms.prospectivity.targets.finding import Targets
from algorithms.prospectivity.targets.listing import NOTE_COLUMNS
from algorithms.prospectivity.targets.parcels import Parcels
from algorithms.prospectivity.validation.curves import SHARES

__all__ = [
    "FEWEST_SITES",
    "FILTERS",
    "LABELLED",
    "MAKES",
    "MOST_LAYERS",
    "MULTI_ELEMENT",
    "NOTE_COLUMNS",
    "PLACES",
    "ROLES",
    "SHARES",
    "SKIP",
    "STATUS_NAMES",
    "Appearance",
    "Features",
    "Grid",
    "Inputs",
    "Layer",
    "LayerStep",
    "Map",
    "Offer",
    "Origin",
    "Page",
    "Parcels",
    "Preview",
    "Raster",
    "Reader",
    "Recipe",
    "ScoredMap",
    "Status",
    "Targets",
    "Use",
    "curve",
    "distance_text",
    "ends",
    "is_table",
    "offers_among",
    "origins_in",
    "origins_of",
    "peaks",
    "preview",
    "put_to_use",
    "read_inputs",
    "share_text",
    "step_named",
    "suggested_roles",
]
