"""Named what-ifs, side by side."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.causal.expert import Change, Risk, Scenario
from algorithms.causal.risk.barriers import expected_loss, with_probability
from algorithms.causal.risk.importance import importance_of, leading_roots
from algorithms.causal.risk.question import Question, share_of_event
from algorithms.errors import InputError
from algorithms.messages import Message, message
from algorithms.network.expansion import for_inference

MOST_ROUNDS = 200
BELIEF_MET = 1e-10


@dataclass(frozen=True)
class Outlook:
    scenario: Scenario
    probability: float = np.nan
    loss: float = np.nan
    leading: tuple[str, ...] = ()
    problem: Message | None = None
    """Why it has no figures. The other scenarios still do."""


def outlook_of(question: Question, scenario: Scenario, risk: Risk) -> Outlook:
    try:
        question = _applied(question, scenario)
        slopes = question.slopes(for_inference(question.network))
        if not slopes.total.sum() > 0:
            return Outlook(scenario, problem=message("What it observes cannot happen."))
        return Outlook(
            scenario,
            probability=float(share_of_event(slopes.total)),
            loss=float(expected_loss(question, risk)[0]),
            leading=tuple(leading_roots(importance_of(question, slopes))),
        )
    except InputError as error:
        return Outlook(scenario, problem=error.message)


def _applied(question: Question, scenario: Scenario) -> Question:
    beliefs = []
    for change in scenario.changes:
        node = question.network.node(change.node)
        state = question.network.state(node, change.state)
        if change.kind == "observed":
            question = question.observing(node, state)
        elif change.kind == "forced":
            question = question.forcing(node, state)
        elif change.kind == "probability":
            table = with_probability(question.network, node, state, change.value)
            question = replace(question, network=question.network.with_table(node, table))
        elif change.kind == "likelihood":
            question = _weighed(question, node, state, change.value)
        else:
            beliefs.append((node, state, change))
    return _believing(question, beliefs)


def _weighed(question: Question, node: int, state: int, weight: float, others: float = 1.0) -> Question:
    weights = np.where(np.arange(question.network.sizes[node]) == state, weight, others)
    weights = weights * question.likelihoods.get(node, 1.0)
    return replace(question, likelihoods={**question.likelihoods, node: weights / (weights.max() or 1)})


def _believing(question: Question, beliefs: list[tuple[int, int, Change]]) -> Question:
    """Jeffrey's rule. Each belief disturbs the others, so they are imposed in turn until all hold."""
    for _ in range(MOST_ROUNDS):
        missed = 0.0
        for node, state, change in beliefs:
            chances = question.slopes(for_inference(question.network), node).marginal(node).sum(axis=1)
            now = chances[state] / (chances.sum() or 1)
            if now != change.value and now in (0, 1):
                raise InputError("'{name}' is certain already, so no belief can move it.", name=change.node)
            if now != change.value:
                missed = max(missed, abs(now - change.value))
                question = _weighed(question, node, state, change.value / now, (1 - change.value) / (1 - now))
        if missed < BELIEF_MET:
            return question
    raise InputError("Its beliefs cannot all hold together.")
