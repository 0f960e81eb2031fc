"""What the window may use besides the package's own exports. Unlike those, it can change between releases."""

from algorithms.causal.analysis import NoAnswerError
from algorithms.causal.data.columns import CodedColumn
from algorithms.causal.data.inputs import Inputs, inputs_of
from algorithms.causal.effects.interventions import Interventions
from algorithms.causal.effects.plan import Plan, Standing
from algorithms.causal.effects.ranking import FEW_ROWS, Findings, Ranking
from algorithms.causal.presentation import frames, register_frames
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
from algorithms.causal.presentation.register_frames import tested_models
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.structure.learning import prepare_search
from algorithms.causal.study import TIERS, tier_name
from algorithms.causal.validation.folds import Validation
from algorithms.causal.wording import advice, case_name, state_text, what_happened
from algorithms.phrases import chance

__all__ = [
    "FEW_ROWS",
    "TIERS",
    "CodedColumn",
    "Findings",
    "FittedNetwork",
    "Inputs",
    "Interventions",
    "NoAnswerError",
    "Plan",
    "Ranking",
    "Standing",
    "Validation",
    "advice",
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
    "register_frames",
    "state_frame",
    "state_text",
    "tested_models",
    "tier_name",
    "what_happened",
]
