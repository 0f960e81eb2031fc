"""The digits and the explanation of each column in the causal tables."""

from collections.abc import Collection

import pandas as pd

from algorithms.causal import Result
from algorithms.causal.frontend import Ranking, chance, state_text
from algorithms.messages import message
from ui.tables.frame_model import ColumnStyle

INFLUENCE_TIP = message(
    "Influence is how much less likely the outcome would have been had the factor been otherwise. Independent holds "
    "everything else as it was; joint lets the interacting nodes follow. Over all events, the causal reading gives "
    "the share of the events that the factor's safest state would avoid."
)
_INTERVAL = ColumnStyle("z.4f", message("The joint influence's bootstrap interval, for this graph."))
_RANGE = ColumnStyle("z.4f", message("The range over the directions that the undecided arcs may have."))
SHARE_TIP = message(
    "The share of the events that would not have happened had every case had the factor's safest state. Independent "
    "holds everything else as it was; joint lets the interacting nodes follow. Shares do not add up."
)
_RATE, _SHARE = "z.2%", "z.1%"
_FALL_RANGE = ColumnStyle(_RATE, _RANGE.tip)
_SHARE_INTERVAL = ColumnStyle(
    _SHARE, message("The bootstrap interval, which allows for having picked the safest state.")
)
_AUC_INTERVAL = ColumnStyle(".3f", message("The AUC's 95 % interval."))

_STATE_COLUMNS = ("State", "Harmful state", "Safest state", "Riskiest state", "Had it been", "Group")

STYLES = {
    **dict.fromkeys(_STATE_COLUMNS, ColumnStyle(state_text)),
    "Main in": ColumnStyle(".0%", message("The share of the events in which this is the main factor.")),
    "Independent": ColumnStyle(
        "z.4f", message("The factor's influence with every node between it and the outcome held as it was.")
    ),
    "Joint": ColumnStyle(
        "z.4f", message("Its influence with the interacting nodes free to follow. Factors are ranked by this.")
    ),
    "Total": ColumnStyle("z.4f", message("Its influence with every node between it and the outcome free to follow.")),
    "95 % from": _INTERVAL,
    "95 % to": _INTERVAL,
    "Lowest": _RANGE,
    "Highest": _RANGE,
    "Paths": ColumnStyle(",", message("The number of routes from the factor to the outcome, the direct arc included.")),
    "Acts through": ColumnStyle(tip=message("The nodes that shift by theta or more when the factor changes.")),
    "Caution": ColumnStyle(tip=message("Why a value should not be leaned on.")),
    "Shift": ColumnStyle(
        "z.4f", message("How far the probability of the node's actual state moves when the factor changes.")
    ),
    "Weight": ColumnStyle(".0%", message("This state's share in the factor's influence.")),
    "Rows": ColumnStyle(",.0f", message("The rows of the table behind this figure.")),
    "Direct": ColumnStyle(tip=message("Whether an arc leads straight to the outcome.")),
    "Rate if held there": ColumnStyle(_RATE, message("The event's probability if every case had the safest state.")),
    "Fall": ColumnStyle(_RATE, message("The present rate less that rate, in percentage points.")),
    "Lowest fall": _FALL_RANGE,
    "Highest fall": _FALL_RANGE,
    "Share of risk": ColumnStyle(_SHARE, message("The share of the events avoided at the safest state, by all paths.")),
    "Total effect": ColumnStyle(_RATE, message("The rate with the riskiest state forced, less that with the safest.")),
    "Prior": ColumnStyle(chance, message("The state's probability before anything is known.")),
    "Given the event": ColumnStyle(chance, message("Its probability once the event is known to have happened.")),
    "Fussell-Vesely": ColumnStyle(
        chance, message("The share of the event's probability that goes if this cause is held safe.")
    ),
    "BIC if added": ColumnStyle(
        "+z.1f", message("The change in score from making this a direct factor. Below 0, it does not pay.")
    ),
    "Plain rate": ColumnStyle(_RATE, message("The event rate among the rows with this state.")),
    "Adjusted rate": ColumnStyle(_RATE, message("The rate if all rows had this state and kept their direct factors.")),
    "Support": ColumnStyle(".0%", message("The share of resampled tables whose graph links the two nodes.")),
    "This way": ColumnStyle(".0%", message("Of those, the share in which the arc points this way.")),
    "Direction": ColumnStyle(
        tip=message("Locked by you; fixed by the data and the order in time; or undecided by both.")
    ),
    "Probability": ColumnStyle("z.4f"),
    "Events avoided": ColumnStyle("z,.0f", message("The joint share as a number of the recorded events.")),
    "Standing": ColumnStyle(tip=message("Advice needs a firm cause that is placed in time and can be changed.")),
    "Alone": ColumnStyle(_SHARE, message("The share of the events avoided by this change alone, at the uptake.")),
    "Together": ColumnStyle(_SHARE, message("The share avoided by this change and all those above it.")),
    "Model": ColumnStyle(tip=message("'Before' leaves out the columns that describe the event itself.")),
    "AUC": ColumnStyle(".3f", message("How often an event scores above a row without one. Guessing gives 0.5.")),
    "AUC from": _AUC_INTERVAL,
    "AUC to": _AUC_INTERVAL,
    "Log loss": ColumnStyle(".3f", message("The mean surprise at what happened. Lower is better.")),
    "Brier": ColumnStyle(".4f", message("The mean squared error of the probabilities. Lower is better.")),
    "Flagged": ColumnStyle(",.0f", message("Held-out rows whose probability is above the threshold.")),
    "Not flagged": ColumnStyle(",.0f"),
    "Share flagged": ColumnStyle(_SHARE),
}
CAUSE_STYLES = STYLES | {
    "Can change": ColumnStyle(editable=True, tip=message("Only what can be changed is given as advice.")),
    "95 % from": _SHARE_INTERVAL,
    "95 % to": _SHARE_INTERVAL,
}
_SHARE_STYLES = CAUSE_STYLES | {
    "Independent": ColumnStyle(_SHARE, message("The share of the events avoided, with every mediator held as it was.")),
    "Joint": ColumnStyle(_SHARE, message("The share with the interacting nodes free. Factors are ranked by this.")),
    "Total": ColumnStyle(_SHARE, message("The share with every mediator free to follow.")),
    "Lowest": ColumnStyle(_SHARE, _RANGE.tip),
    "Highest": ColumnStyle(_SHARE, _RANGE.tip),
}


def with_details_last(frame: pd.DataFrame, details: Collection[str]) -> tuple[pd.DataFrame, int]:
    """And the number of columns before them."""
    main = [name for name in frame.columns if name not in details]
    return frame[[*main, *(name for name in frame.columns if name in details)]], len(main)


def factor_styles(ranking: Ranking | None) -> dict[str, ColumnStyle]:
    return _SHARE_STYLES if ranking and ranking.findings.shares else STYLES


def prediction_styles(result: Result) -> dict[str, ColumnStyle]:
    own = result.predictions.table.columns if result.predictions else ()
    return {**dict.fromkeys(own, ColumnStyle(verbatim=True)), "Event probability": ColumnStyle(_RATE)}
