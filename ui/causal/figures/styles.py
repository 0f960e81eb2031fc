"""The digits and the explanation of each column in the causal tables."""

from algorithms.causal.frontend import chance
from algorithms.messages import message
from ui.tables.frame_model import ColumnStyle

INFLUENCE_TIP = message(
    "Influence is how much less likely the outcome would have been had the factor been otherwise. Independent holds "
    "everything else as it was; joint lets the interacting nodes follow."
)
_INTERVAL = ColumnStyle(".4f", message("The joint influence's bootstrap interval, for this graph."))
_RANGE = ColumnStyle(".4f", message("The range over the directions that the undecided arcs may have."))
_FALL_RANGE = ColumnStyle(chance, _RANGE.tip)

STYLES = {
    "Main in": ColumnStyle(".0%", message("The share of the events in which this is the main factor.")),
    "Independent": ColumnStyle(
        ".4f", message("The factor's influence with every node between it and the outcome held as it was.")
    ),
    "Joint": ColumnStyle(
        ".4f", message("Its influence with the interacting nodes free to follow. Factors are ranked by this.")
    ),
    "Total": ColumnStyle(".4f", message("Its influence with every node between it and the outcome free to follow.")),
    "95 % from": _INTERVAL,
    "95 % to": _INTERVAL,
    "Lowest": _RANGE,
    "Highest": _RANGE,
    "Paths": ColumnStyle(",", message("The number of routes from the factor to the outcome, the direct arc included.")),
    "Acts through": ColumnStyle(tip=message("The nodes that shift by theta or more when the factor changes.")),
    "Caution": ColumnStyle(tip=message("Why a value should not be leaned on.")),
    "Shift": ColumnStyle(
        ".4f", message("How far the probability of the node's actual state moves when the factor changes.")
    ),
    "Weight": ColumnStyle(".0%", message("This state's share in the factor's influence.")),
    "Rows": ColumnStyle(",.0f", message("The rows of the table behind this figure.")),
    "Direct": ColumnStyle(tip=message("Whether an arc leads straight to the outcome.")),
    "Rate if held there": ColumnStyle(chance, message("The event's probability if every case had the safest state.")),
    "Fall": ColumnStyle(chance, message("The present rate less that rate, in percentage points.")),
    "Lowest fall": _FALL_RANGE,
    "Highest fall": _FALL_RANGE,
    "Share of risk": ColumnStyle(chance, message("The fall as a share of the present rate.")),
    "Total effect": ColumnStyle(chance, message("The rate with the riskiest state forced, less that with the safest.")),
    "Prior": ColumnStyle(chance, message("The state's probability before anything is known.")),
    "Given the event": ColumnStyle(chance, message("Its probability once the event is known to have happened.")),
    "Fussell-Vesely": ColumnStyle(
        chance, message("The share of the event's probability that goes if this cause is held safe.")
    ),
    "BIC if added": ColumnStyle(
        "+.1f", message("The change in score from making this a direct factor. Below 0, it does not pay.")
    ),
    "Plain rate": ColumnStyle(chance, message("The event rate among the rows with this state.")),
    "Adjusted rate": ColumnStyle(chance, message("The rate if all rows had this state and kept their direct factors.")),
    "Support": ColumnStyle(".0%", message("The share of resampled tables whose graph links the two nodes.")),
    "This way": ColumnStyle(".0%", message("Of those, the share in which the arc points this way.")),
    "Direction": ColumnStyle(
        tip=message("Locked by you; fixed by the data and the order in time; or undecided by both.")
    ),
    "Probability": ColumnStyle(".4f"),
}
