"""The digits and the explanation of each column in the causal tables."""

from algorithms.causal.wording import chance
from ui.frame_model import Column

INFLUENCE_TIP = (
    "Influence is how much less likely the outcome would have been had the factor been otherwise. "
    "Independent holds everything else as it was; joint lets the interacting nodes follow."
)
_INTERVAL = Column(".4f", "The joint influence's bootstrap interval, for this graph.")
_RANGE = Column(".4f", "The range over the directions that the undecided arcs may have.")
_FALL_RANGE = Column(chance, _RANGE.tip)

STYLES = {
    "Main in": Column(".0%", "The share of the events in which this is the main factor."),
    "Independent": Column(".4f", "The factor's influence with every node between it and the outcome held as it was."),
    "Joint": Column(".4f", "Its influence with the interacting nodes free to follow. Factors are ranked by this."),
    "Total": Column(".4f", "Its influence with every node between it and the outcome free to follow."),
    "95 % from": _INTERVAL,
    "95 % to": _INTERVAL,
    "Lowest": _RANGE,
    "Highest": _RANGE,
    "Paths": Column(",", "The number of routes from the factor to the outcome, the direct arc included."),
    "Acts through": Column(tip="The nodes that shift by theta or more when the factor changes."),
    "Caution": Column(tip="Why a value should not be leaned on."),
    "Shift": Column(".4f", "How far the probability of the node's actual state moves when the factor changes."),
    "Weight": Column(".0%", "This state's share in the factor's influence."),
    "Rows": Column(",.0f", "The rows of the table behind this figure."),
    "Direct": Column(tip="Whether an arc leads straight to the outcome."),
    "Rate if held there": Column(chance, "The event's probability if every case had the safest state."),
    "Fall": Column(chance, "The present rate less that rate, in percentage points."),
    "Lowest fall": _FALL_RANGE,
    "Highest fall": _FALL_RANGE,
    "Share of risk": Column(chance, "The fall as a share of the present rate."),
    "Total effect": Column(chance, "The rate with the riskiest state forced, less that with the safest."),
    "Prior": Column(chance, "The state's probability before anything is known."),
    "Given the event": Column(chance, "Its probability once the event is known to have happened."),
    "Fussell-Vesely": Column(chance, "The share of the event's probability that goes if this cause is held safe."),
    "BIC if added": Column("+.1f", "The change in score from making this a direct factor. Below 0, it does not pay."),
    "Plain rate": Column(chance, "The event rate among the rows with this state."),
    "Adjusted rate": Column(chance, "The rate if all rows had this state and kept their direct factors."),
    "Support": Column(".0%", "The share of resampled tables whose graph links the two nodes."),
    "This way": Column(".0%", "Of those, the share in which the arc points this way."),
    "Direction": Column(tip="Locked by you; fixed by the data and the order in time; or undecided by both."),
    "Probability": Column(".4f"),
}
