"""What an expert states: typed nodes, and the terms of a risk model."""

import math
from collections.abc import Callable
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from algorithms.messages import message
from algorithms.network.gates import Gate
from algorithms.network.graph import USUAL_MISSION_HOURS
from algorithms.settings import Settings, setting


class Failure(Settings):
    """A basic event that comes at a constant rate."""

    rate: float = setting(1e-5, "Failure rate", "Failures in each unit of time.", ge=0)
    time: float = setting(8760.0, "Time", "How long it must last, in the rate's unit.", ge=0)

    @property
    def probability(self) -> float:
        return -math.expm1(-self.rate * self.time)


class Node(Settings):
    """A node whose probabilities were typed, not counted.

    Parameters
    ----------
    name, states, parents
        Its place in the network.
    probabilities : tuple[float, ...]
        Its table.
    gate : Gate | None
        The rule that gives the table, kept when the parents change.
    failure : Failure | None
        A rate and a time that give the probability of a basic event.
    """

    name: str = Field(min_length=1)
    states: tuple[str, ...] = Field(min_length=1)
    parents: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each parent's name and states, as they were when the table was typed."""
    probabilities: tuple[float, ...] = ()
    """The node's own state changes fastest, then the last parent's. A gate has none."""
    gate: Gate | None = None
    failure: Failure | None = None
    comment: str = ""

    @property
    def shape(self) -> tuple[int, ...]:
        return (*(len(states) for _, states in self.parents), len(self.states))

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(set(self.states)) < len(self.states) or len(dict(self.parents)) < len(self.parents):
            raise ValueError(
                message("The states and the parents of '{name}' each need a name of their own", name=self.name)
            )
        if (self.gate or self.failure) and len(self.states) > 1:
            return self
        if not self.probabilities or len(self.probabilities) != math.prod(self.shape) or min(self.probabilities) < 0:
            raise ValueError(
                message(
                    "'{name}' needs {prod:,} probabilities, none of them negative",
                    name=self.name,
                    prod=math.prod(self.shape),
                )
            )
        return self


class Terms(Settings):
    """What the risk model knows of one node, besides its probabilities.

    Parameters
    ----------
    name : str
        The node.
    losses : tuple of (str, float)
        What each of its states costs.
    """

    name: str
    error_factor: float | None = setting(
        None,
        "Error factor",
        "The 95th percentile of its probability over the median. The typed value is the mean.",
        labels={None: message("None")},
        ge=1,
        le=1_000,
    )
    experience: float | None = setting(
        None,
        "Experience",
        "How many cases its probabilities are worth, for doubt and for updating.",
        labels={None: message("Not stated")},
        gt=0,
    )
    cost: float | None = setting(
        None,
        "Barrier's cost",
        "What it costs to install or improve this barrier.",
        labels={None: message("Not a barrier")},
        ge=0,
    )
    improved: float = setting(0.0, "Then fails", "The chance that the barrier fails once that is paid.", ge=0, le=1)
    failed: str | None = setting(
        None, "Failed state", "The state in which the barrier does not work.", labels={None: message("Automatic")}
    )
    losses: tuple[tuple[str, float], ...] = ()


class Change(Settings):
    """One difference between a scenario and the model as it stands.

    Parameters
    ----------
    node, state : str
        What it concerns.
    """

    node: str
    state: str
    kind: Literal["observed", "forced", "probability", "belief", "likelihood"] = setting(
        "observed",
        "Change",
        "What happens to the state.",
        labels={
            "observed": message("is observed"),
            "forced": message("is forced"),
            "probability": message("gets the probability"),
            "belief": message("is now believed with"),
            "likelihood": message("has a report with likelihood ratio"),
        },
    )
    value: float = setting(1.0, "Value", "The probability, or how much likelier the report is in this state.", ge=0)

    @model_validator(mode="after")
    def _is_a_chance(self) -> Self:
        if self.kind in ("probability", "belief") and self.value > 1:
            raise ValueError(message("The probability for '{name}' must lie between 0 and 1", name=self.node))
        return self


class Scenario(Settings):
    """A named what-if, on top of the study's evidence.

    Parameters
    ----------
    name : str
        Its title.
    changes : tuple of Change
        What differs.
    """

    name: str = Field(min_length=1)
    changes: tuple[Change, ...] = ()


class Risk(Settings):
    """What an expert's network is asked.

    Parameters
    ----------
    terms : tuple of Terms
        Doubt, losses and barriers, by node.
    scenarios : tuple of Scenario
        Shown side by side.
    """

    terms: tuple[Terms, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    swing: float = setting(
        2.0, "Tornado range", "Each probability's odds are divided and multiplied by this.", gt=1, le=1_000
    )
    budget: float | None = setting(
        None, "Budget", "The most that barriers may cost together.", labels={None: message("No limit")}, ge=0
    )
    mission_time: float = setting(
        USUAL_MISSION_HOURS,
        "Mission time (h)",
        "How long the parts of an Open-PSA tree must last.",
        gt=0,
        le=1e9,
    )
    update: Literal["all", "accidents"] | None = setting(
        None,
        "Learn from cases",
        "A table of accidents alone would make every cause look common, so it updates only what follows the outcome.",
        labels={
            None: message("No, only explain them"),
            "all": message("Yes: good days and bad"),
            "accidents": message("Yes: accidents only"),
        },
    )
    experience: float = setting(
        10.0, "Usual experience", "How many cases a typed probability is worth, unless its node says.", gt=0
    )
    folded: tuple[str, ...] | None = setting(
        None, "Folded", "Nodes whose own causes are not drawn.", labels={None: message("Automatic")}
    )
    by_hand: bool = setting(
        False, "Built by hand", "The typed nodes are the whole network, and a table only adds cases."
    )
    description: str = ""
    """A file's comment on the whole network, once the study has taken over its nodes."""

    def terms_of(self, name: str) -> Terms:
        return next((terms for terms in self.terms if terms.name == name), Terms(name=name))

    def with_terms(self, name: str, **changes: Any) -> Self:
        by_name = {terms.name: terms for terms in self.terms} | {name: self.terms_of(name).edit(**changes)}
        return self.edit(terms=[terms for terms in by_name.values() if terms != Terms(name=terms.name)])

    def renamed(self, node: Callable[[str], str | None], state: Callable[[str, str], str | None]) -> Self:
        """With new names for nodes, and for a node's states. What names something that is None is dropped."""
        terms = [
            it.edit(
                name=node(it.name),
                failed=it.failed and state(it.name, it.failed),
                losses=[(state(it.name, own), loss) for own, loss in it.losses if state(it.name, own)],
            )
            for it in self.terms
            if node(it.name)
        ]
        scenarios = [
            scenario.edit(
                changes=[
                    it.edit(node=node(it.node), state=state(it.node, it.state))
                    for it in scenario.changes
                    if node(it.node) and state(it.node, it.state)
                ]
            )
            for scenario in self.scenarios
        ]
        return self.edit(
            terms=terms, scenarios=scenarios, folded=self.folded and list(filter(None, map(node, self.folded)))
        )
