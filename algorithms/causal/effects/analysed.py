"""What has been worked out of a study, before any of it is put in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from algorithms.arrays import Floats
from algorithms.causal.effects.interventions import Interventions
from algorithms.causal.effects.omitted import Omitted
from algorithms.causal.effects.ranking import Ranking
from algorithms.causal.risk.assessment import Assessment
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.study import Study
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
