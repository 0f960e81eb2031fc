"""Everything that the user decides about a causal study."""

from typing import Literal

from algorithms.causal.expert import Node, Risk
from algorithms.io.networks import is_network_file
from algorithms.messages import Message, message, tr
from algorithms.network.graph import MOST_PARENTS, Arc, Positions
from algorithms.settings import Settings, setting
from algorithms.sources import Source
from algorithms.tables import TableSource

FIXED_TRAIT, CONDITION, ACT, AT_EVENT, AFTER_EVENT = 0, 1, 2, 3, 99
TIERS: dict[int | None, Message] = {
    None: message("Not placed"),
    FIXED_TRAIT: message("Fixed trait"),
    CONDITION: message("Condition"),
    ACT: message("Act"),
    AT_EVENT: message("At the event"),
    AFTER_EVENT: message("After the event"),
}

Reading = Literal["causal", "published"]
Score = Literal["bic", "aic", "bdeu", "k2"]
Search = Literal["order", "hill-climb"]
Missing = Literal["fill", "state"]
DefaultCut = Literal["quartiles", "mean"]
WeightKind = Literal["auto", "survey", "count"]
Assignments = tuple[tuple[str, str], ...]


def tier_name(tier: int | None) -> str:
    return str(TIERS.get(tier) or tr("Tier {tier}", tier=(tier or 0) + 1))


class Variable(Settings):
    """What the user has decided about one column.

    Parameters
    ----------
    name : str
        The column.
    """

    name: str
    used: bool | None = setting(None, "Use", "Whether the column is a node. Footwall decides when this is not set.")
    tier: int | None = setting(None, "Time", "A column cannot cause one of an earlier tier.", ge=0, le=AFTER_EVENT)
    propose: bool = setting(True, "Propose a time", "Whether Footwall may propose its place in time.")
    cut: Literal["auto", "mean", "quantiles", "manual", "categories"] = setting(
        "auto",
        "States",
        "How numbers become states. Automatic keeps codes and a few whole numbers as they are, and cuts measurements.",
        labels={
            "auto": message("Automatic"),
            "mean": message("Cut at the mean"),
            "quantiles": message("Equal shares"),
            "manual": message("My own cuts"),
            "categories": message("One for each value"),
        },
    )
    parts: int = setting(3, "Shares", "The number of states, each with about as many rows.", ge=2, le=20)
    cuts: tuple[float, ...] = setting((), "Cuts", "A value equal to a cut goes above it. Part the cuts with ';'.")
    renamed: Assignments = setting((), "State names", "Old and new names. States with one new name are merged.")


class Learning(Settings):
    """How the graph and its tables are learned."""

    score: Score = setting(
        "bic",
        "Score",
        "How graphs are compared. BIC keeps the arcs that the data clearly support; AIC and K2 keep more.",
        labels={"bic": "BIC", "aic": "AIC", "bdeu": "BDeu", "k2": "K2"},
    )
    search: Search = setting(
        "order",
        "Search",
        "Hill climbing is the paper's search. The order search goes on from there and finds better graphs.",
        labels={"order": message("Order search"), "hill-climb": message("Hill climbing")},
    )
    restarts: int | None = setting(
        None,
        "Restarts",
        "How often the order search shakes its best graph and tries again.",
        labels={None: message("Automatic")},
        ge=0,
        le=1_000_000,
    )
    most_parents: int = setting(8, "Parent limit", "The most arcs that may point at one node.", ge=1, le=MOST_PARENTS)
    outcome_table: Literal["best", "full", "additive"] = setting(
        "best",
        "Outcome table",
        "A full table has a rate for each combination of factors. An additive one adds their effects, "
        "so it can afford more factors.",
        labels={"best": message("Better of the two"), "full": message("Full"), "additive": message("Additive")},
    )
    outcome_is_last: bool = setting(
        True, "No arcs out of the outcome", "The outcome may still point at columns placed after the event."
    )
    required: tuple[Arc, ...] = setting((), "Required arcs", "Arcs that every learned graph holds.")
    forbidden: tuple[Arc, ...] = setting((), "Forbidden arcs", "Arcs that no learned graph holds.")


class Case(Settings):
    """The case to explain: a row of the table, or typed states."""

    row: int | None = setting(
        None, "Row", "The data row to explain, counted from 1.", labels={None: message("All events")}, ge=1
    )
    states: Assignments = setting((), "Typed case", "What is known of a case that is not a row.")


class Advice(Settings):
    """What can be changed, and how widely a change would be taken up."""

    changeable: tuple[str, ...] = setting((), "Can be changed", "Columns that may be given as advice.")
    unchangeable: tuple[str, ...] = setting((), "Cannot be changed", "Columns that only say where the risk lies.")
    uptake: float = setting(
        1.0, "Uptake", "The share of cases that would take up each change, from 0 to 1.", ge=0, le=1
    )


class Prediction(Settings):
    """How the prediction of the event is tested, and the new cases to score."""

    folds: int = setting(5, "Folds", "The parts that are held out in turn. Fewer than 2 skips the test.", ge=0, le=20)
    boosting: bool = setting(False, "Compare with boosting", "Test gradient boosting on the same folds.")
    threshold: float | None = setting(
        None,
        "Flag above",
        "A case is flagged when its probability of the event is above this.",
        labels={None: message("The event rate")},
        ge=0,
        le=1,
    )
    table: TableSource | None = setting(None, "New cases", "A table of cases to score, with the same columns.")


class Study(Settings):
    """A table of cases, a network or both, and the question to put to them.

    Parameters
    ----------
    learning : Learning
        How the graph is found.
    case : Case
        The case to explain.
    advice : Advice
        What can be changed.
    prediction : Prediction
        The test on held-out rows, and new cases.
    """

    table: TableSource | None = setting(None, "Table", "The records, one row for each case.")
    network: Source | None = setting(None, "Network file", "A whole network, or a from,to table of arcs.")
    variables: tuple[Variable, ...] = setting((), "Columns", "Choices for single columns.")
    cut: DefaultCut = setting(
        "quartiles",
        "Cut numbers at",
        "Where measurements are cut, unless a column has its own choice. The published reading takes the mean.",
        labels={"quartiles": message("Quartiles"), "mean": message("The mean")},
    )
    as_register: bool = setting(
        True,
        "Read as a register",
        "Judge time from the columns' names, group many labels, read dates and clock times, and choose factors for "
        "the event against the rest. The published reading does none of this.",
    )
    weight: str | None = setting(
        None, "Weight", "A column of survey weights, or of counts of identical rows.", labels={None: message("None")}
    )
    weight_kind: WeightKind = setting(
        "auto",
        "Weights are",
        "A count adds evidence and a survey weight does not. Automatic takes whole numbers named as a count for one.",
        labels={"auto": message("Automatic"), "survey": message("Survey weights"), "count": message("Counts of rows")},
    )
    missing: Missing = setting(
        "fill",
        "Missing cells",
        "Filling in draws a blank's state from similar rows, for learning only, so a blank is never a cause.",
        labels={"fill": message("Fill in"), "state": message("A state of their own")},
    )
    outcome: str | None = setting(None, "Outcome", "The column or node to explain.", labels={None: message("None")})
    event: tuple[str, ...] = setting((), "Event", "The outcome's states that count. The rarer of two, if not given.")
    learning: Learning = Learning()
    arcs: tuple[Arc, ...] | None = setting(
        None, "Arcs", "The graph as it was edited.", labels={None: message("As learned or read")}
    )
    nodes: tuple[Node, ...] = setting((), "Typed nodes", "Nodes that were added, or whose tables were edited.")
    case: Case = Case()
    reading: Reading = setting(
        "causal",
        "Reading",
        "Causal asks what changing a factor would do. As published follows the paper to the letter, "
        "and uses the outcome's consequences as evidence.",
        labels={"causal": message("Causal"), "published": message("As published")},
    )
    theta: float = setting(
        0.3,
        "Theta",
        "A node between a factor and the outcome acts with the factor if changing the factor moves it this much.",
        ge=0,
        le=1,
    )
    resamples: int = setting(100, "Interval resamples", "Bootstrap resamples for the intervals.", ge=0, le=2_000)
    arc_resamples: int = setting(
        0, "Arc resamples", "How many times to learn the graph anew to measure each arc's support.", ge=0, le=2_000
    )
    seed: int = setting(0, "Seed", "Starts every random choice.", ge=0, lt=2**32)
    observed: Assignments = setting((), "Observed", "Evidence for the probability bars.")
    intervened: Assignments = setting((), "Intervened", "States that are forced, for the probability bars.")
    positions: Positions = setting((), "Positions", "Where nodes were put in the whole network.")
    focus_positions: Positions = setting((), "Focus positions", "The same among the outcome's causes.")
    advice: Advice = Advice()
    prediction: Prediction = Prediction()
    risk: Risk = Risk()

    @property
    def reads_register(self) -> bool:
        """Whether the columns are prepared as a register's."""
        return self.as_register and self.reading == "causal" and not self.is_experts

    @property
    def default_cut(self) -> DefaultCut:
        """Where a measurement is cut if its column has no choice of its own."""
        return self.cut if self.reading == "causal" and not self.is_experts else "mean"

    @property
    def is_experts(self) -> bool:
        """Whether the probabilities were typed or read, not counted."""
        from_file = self.network is not None and is_network_file(self.network.path)
        return self.table is None or from_file or self.risk.by_hand

    def variable(self, name: str) -> Variable:
        return next((variable for variable in self.variables if variable.name == name), Variable(name=name))
