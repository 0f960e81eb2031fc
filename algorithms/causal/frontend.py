"""What the window may use besides the package's own exports. Unlike those, it can change between releases."""

from algorithms.causal.data.columns import CodedColumn
from algorithms.causal.data.inputs import Inputs, inputs_of
from algorithms.causal.effects.interventions import Interventions
from algorithms.causal.effects.ranking import FEW_ROWS, Findings, Ranking
from algorithms.causal.presentation import frames
from algorithms.causal.presentation.drafts import drafts_of, presentation_of
from algorithms.causal.presentation.frames import (
    arc_frame,
    cause_frame,
    caution,
    factor_frame,
    mediator_frame,
    omitted_frame,
    path_frame,
    state_frame,
)
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.structure.learning import prepare_search
from algorithms.causal.study import TIERS, tier_name
from algorithms.causal.wording import case_name, what_happened
from algorithms.phrases import chance

__all__ = [
    "FEW_ROWS",
    "TIERS",
    "CodedColumn",
    "Findings",
    "FittedNetwork",
    "Inputs",
    "Interventions",
    "Ranking",
    "arc_frame",
    "case_name",
    "cause_frame",
    "caution",
    "chance",
    "drafts_of",
    "factor_frame",
    "frames",
    "inputs_of",
    "mediator_frame",
    "omitted_frame",
    "path_frame",
    "prepare_search",
    "presentation_of",
    "state_frame",
    "tier_name",
    "what_happened",
]
