"""All that is worked out for an expert's network and its event."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from algorithms.causal.risk.barriers import Plan, best_plan, expected_loss
from algorithms.causal.risk.cut_sets import CutSets, cut_sets_of
from algorithms.causal.risk.doubt import Doubt, doubt_of
from algorithms.causal.risk.importance import Importance, importance_of, leading_roots
from algorithms.causal.risk.question import Question, share_of_event
from algorithms.causal.risk.scenarios import Outlook, outlook_of
from algorithms.causal.risk.sensitivity import Information, Swing, arc_strengths, information_of, tornado
from algorithms.causal.study import Study
from algorithms.errors import InputError, LimitError
from algorithms.messages import tr
from algorithms.network.expansion import with_parameters_as_entries
from algorithms.network.explanation import most_probable
from algorithms.network.graph import Arc, Network
from algorithms.notices import Notice, note, warning
from algorithms.progress import Progress, part


@dataclass(frozen=True)
class Explanation:
    """The likeliest state of everything, given the event and the evidence."""

    states: tuple[tuple[str, str], ...]
    probability: float
    unusual: tuple[str, ...]
    """The nodes that are not in their likeliest state."""


@dataclass(frozen=True, eq=False)
class Assessment:
    """A measure that cannot be had is None or empty; where that is for a limit, a notice says so."""

    question: Question
    probability: float
    """Of the event, under the evidence on other nodes. NaN if that evidence cannot hold."""
    evidence: tuple[tuple[str, str], ...] = ()
    forced: tuple[tuple[str, str], ...] = ()
    causes: tuple[Importance, ...] = ()
    swings: tuple[Swing, ...] = ()
    information: tuple[Information, ...] = ()
    strengths: Mapping[Arc, float] = field(default_factory=dict)
    cut_sets: CutSets | None = None
    explanation: Explanation | None = None
    outlooks: tuple[Outlook, ...] = ()
    loss: float = np.nan
    plan: Plan | None = None
    doubt: Doubt | None = None
    notices: tuple[Notice, ...] = ()

    @cached_property
    def root_causes(self) -> tuple[Importance, ...]:
        return tuple(cause for cause in self.causes if cause.root)

    @cached_property
    def leading(self) -> list[str]:
        return leading_roots(self.causes)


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
    whole, risk, notices = with_parameters_as_entries(question.network), study.risk, []
    try:
        slopes = question.slopes(whole, *range(len(network.names)), progress=part(progress, 0, 0.3))
    except LimitError:
        # What lies downstream only adds to the list of things to inspect.
        slopes = question.slopes(whole, progress=part(progress, 0, 0.3))
    if not slopes.total.sum() > 0:
        return Assessment(question, np.nan)

    def attempted[T](done: float, measure: Callable[[], T]) -> T | None:
        progress(done, tr("Assessing the risk"))
        try:
            return measure()
        except InputError as error:
            notices.append(warning(error.message))
            return None

    def named(states: Mapping[int, int]) -> tuple[tuple[str, str], ...]:
        return tuple((network.names[node], network.states[node][state]) for node, state in states.items())

    def explained() -> Explanation:
        given = {**question.likelihoods, outcome: question.happened * question.likelihoods.get(outcome, 1.0)}
        states, share = most_probable(question.network, marginals.keys(), given)
        unusual = (network.names[node] for node in marginals if marginals[node].argmax() != states[node])
        return Explanation(named(states), share, tuple(unusual))

    causes, possible = importance_of(question, slopes), slopes.total[0] > 0
    marginals = {
        node: slopes.marginal(node).sum(axis=1) / slopes.total.sum()
        for node in slopes.tables
        if node < len(network.names)
    }
    loss = attempted(0.3, lambda: float(expected_loss(question, risk)[0]))
    cut_sets = attempted(0.4, lambda: cut_sets_of(question, causes, part(progress, 0.4, 0.6))) if possible else None
    if cut_sets and cut_sets.without_certain:
        notices.append(note("The tree is large, so its cut sets take events with a probability of 0 or 1 as settled."))
    return Assessment(
        question=question,
        probability=float(share_of_event(slopes.total)),
        evidence=named({node: state for node, state in observed.items() if node != outcome}),
        forced=named(intervened),
        causes=causes,
        swings=tornado(whole, slopes, risk.swing),
        information=information_of(question, slopes),
        strengths=arc_strengths(question.network, marginals),
        cut_sets=cut_sets,
        explanation=attempted(0.6, explained) if possible else None,
        outlooks=tuple(outlook_of(question, scenario, risk) for scenario in risk.scenarios),
        loss=np.nan if loss is None else loss,
        plan=None if loss is None else attempted(0.7, lambda: best_plan(question, risk, part(progress, 0.7, 0.85))),
        doubt=attempted(0.85, lambda: doubt_of(question, risk, study.seed, part(progress, 0.85, 1))),
        notices=tuple(notices),
    )
