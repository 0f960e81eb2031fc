"""What has been worked out of a study, before any of it is put in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from algorithms.arrays import Floats
from algorithms.causal.effects.interventions import Interventions
from algorithms.causal.effects.omitted import Omitted
from algorithms.causal.effects.plan import Plan
from algorithms.causal.effects.ranking import Ranking
from algorithms.causal.risk.assessment import Assessment
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.study import Study
from algorithms.causal.validation.folds import Validation
from algorithms.causal.validation.scoring import Predictions
from algorithms.messages import Message
from algorithms.network.graph import Arc, Network
from algorithms.notices import Notice


@dataclass(frozen=True, eq=False)
class Analysed:
    study: Study
    model: FittedNetwork
    beliefs: tuple[Floats, ...] | None = None
    """Each node's posterior; None if the evidence is contradictory or the network too dense."""
    observed: Mapping[int, int] = field(default_factory=dict)
    intervened: Mapping[int, int] = field(default_factory=dict)
    support: Mapping[Arc, float] | None = None
    outcome: int | None = None
    event: tuple[int, ...] = ()
    case: Ranking | None = None
    events: Ranking | None = None
    """The factors over all rows in which the event occurred."""
    interventions: Interventions | None = None
    recorded: Mapping[str, str] = field(default_factory=dict)
    """The cells of the chosen row as they were read, in every column."""
    plan: Plan | None = None
    unplaced: frozenset[int] = frozenset()
    """The columns of which nobody has said that they come before the event."""
    validation: Validation | None = None
    predictions: Predictions | None = None
    risk: Assessment | None = None
    """For an expert's network, in place of `interventions`."""
    omitted: tuple[Omitted, ...] = ()
    obstacle: Message | None = None
    """Why the outcome could not be analysed, though the network stands."""
    cautions: tuple[Notice, ...] = ()
    """The notices that do not depend on theta."""

    @property
    def network(self) -> Network:
        return self.model.network

    @property
    def ranking(self) -> Ranking | None:
        """Of the chosen case, or else of all events."""
        return self.case or self.events

    @property
    def event_states(self) -> tuple[str, ...]:
        """The states that count as the event, by the names that the outcome's column has."""
        if self.outcome is None:
            return ()
        if (coding := self.model.cases.codings.get(self.outcome)) and coding.former:
            return tuple(state for state, side in coding.former.items() if side in self.event)
        return tuple(self.network.states[self.outcome][state] for state in self.event)

    @property
    def threshold(self) -> float:
        """The probability above which a case is flagged."""
        chosen = self.study.prediction.threshold
        return chosen if chosen is not None else self.interventions.event_rate if self.interventions else 0.5
