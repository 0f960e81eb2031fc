"""All that is worked out for an expert's network and its event."""

from collections.abc import Mapping
from dataclasses import dataclass

from algorithms.causal.risk.importance import Importance, importance_of
from algorithms.causal.risk.question import Question, share_of_event
from algorithms.causal.study import Study
from algorithms.network.graph import Network
from algorithms.notices import Notice
from algorithms.progress import Progress


@dataclass(frozen=True, eq=False)
class Assessment:
    question: Question
    probability: float
    """Of the event, under the evidence on other nodes."""
    causes: tuple[Importance, ...]
    notices: tuple[Notice, ...] = ()

    @property
    def root_causes(self) -> tuple[Importance, ...]:
        return tuple(cause for cause in self.causes if cause.root)

    @property
    def leading(self) -> list[str]:
        roots = [root for root in self.root_causes if root.fussell_vesely > 1e-12]
        return [root.name for root in roots if root.fussell_vesely >= roots[0].fussell_vesely - 1e-9]


def assess(
    study: Study,
    network: Network,
    *,
    outcome: int,
    event: tuple[int, ...],
    observed: Mapping[int, int],
    intervened: Mapping[int, int],
    progress: Progress,
) -> Assessment:
    question = Question.of(network, outcome, event, observed=observed, intervened=intervened)
    slopes = question.slopes(question.network, progress=progress)
    return Assessment(question, float(share_of_event(slopes.total)), importance_of(question, slopes))
