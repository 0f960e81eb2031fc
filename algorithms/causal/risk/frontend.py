"""What the window may use of the risk model."""

from algorithms.causal.expert import Change, Failure, Scenario, Terms
from algorithms.causal.risk import frames
from algorithms.causal.risk.assessment import Assessment
from algorithms.causal.risk.node_tables import DraftRow, parameter_frame, probability_in, table_frame, with_parameters
from algorithms.causal.risk.wording import amount, change_text, probabilities, probability, share

__all__ = [
    "Assessment",
    "Change",
    "DraftRow",
    "Failure",
    "Scenario",
    "Terms",
    "amount",
    "change_text",
    "frames",
    "parameter_frame",
    "probabilities",
    "probability",
    "probability_in",
    "share",
    "table_frame",
    "with_parameters",
]
