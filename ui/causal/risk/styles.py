"""The digits and the explanation of each column in the risk model's tables."""

from algorithms.causal.risk.frontend import amount, probability, share
from algorithms.messages import message
from algorithms.phrases import figure
from ui.tables.frame_model import ColumnStyle


def _ratio(value: float) -> str:
    return figure(value, 3)


_PLAIN_CHANCE = ColumnStyle(probability)

STYLES = {
    "Fussell-Vesely": ColumnStyle(share, message("The share of the risk that goes if this is held safe.")),
    "Prior": ColumnStyle(
        probability, message("The state's probability under the evidence, before the event is known.")
    ),
    "Given the event": ColumnStyle(probability, message("Its probability once the event is known to have happened.")),
    "Birnbaum": ColumnStyle(_ratio, message("The event's probability with this failed, less that with it safe.")),
    "RAW": ColumnStyle(_ratio, message("Risk achievement worth: how many times greater the risk is if this fails.")),
    "RRW": ColumnStyle(_ratio, message("Risk reduction worth: how many times smaller the risk is if this is safe.")),
    "Bits": ColumnStyle(_ratio, message("The mutual information of the node and the event.")),
    "Doubt removed": ColumnStyle(
        share, message("The share of the doubt about the event that seeing this node removes.")
    ),
    "Order": ColumnStyle(tip=message("How many failures it takes.")),
    "Chance": ColumnStyle(
        ".2e", message("The product of the failures' probabilities. Cut sets overlap: do not add them.")
    ),
    "Event": ColumnStyle(probability, message("The event's probability.")),
    "Times": ColumnStyle(_ratio, message("The event's probability over that of the model as it stands.")),
    "Expected loss": ColumnStyle(amount),
    "Cost": ColumnStyle(amount),
    "Saves alone": ColumnStyle(amount, message("The expected loss that it prevents if nothing else is bought.")),
    **dict.fromkeys(("As typed", "Lowered", "Raised", "Event if lowered", "Event if raised"), _PLAIN_CHANCE),
}
