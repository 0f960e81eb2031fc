"""An assessment in sentences."""

import math

from algorithms.causal.expert import Change
from algorithms.causal.risk.assessment import Assessment
from algorithms.messages import Message, sentences, tr
from algorithms.names import folded
from algorithms.network.graph import Network
from algorithms.phrases import chance, figure, in_quotes, listed

MOST_NAMED = 4
LONGEST_GLOSS = 60
RARE = 1e-4


def risk_answer(risk: Assessment, event: str) -> str:
    if math.isnan(risk.probability):
        return tr("The evidence cannot all hold together. Withdraw some of it.")
    question = risk.question
    if len(question.event) == 1 and _is_plain(question.network, question.outcome, question.event[0]):
        event = _described(question.network, question.outcome)
    if not risk.probability:
        return _under_evidence(risk, tr("{event} cannot happen in this network.", event=event))
    start = tr("The probability of {event} is {chance}.", event=event, chance=probability(risk.probability))
    if doubt := risk.doubt:
        mean, low, high = probabilities(risk.probability, doubt.low, doubt.high)
        start = tr(
            "The probability of {event} is {chance} (90\u00a0% interval {low} to {high}).",
            event=event,
            chance=mean,
            low=low,
            high=high,
        )
    return str(sentences(_under_evidence(risk, start), _of_sighting(risk), _of_roots(risk), _of_loss(risk)))


def pairs_text(pairs: tuple[tuple[str, str], ...], most: int = MOST_NAMED) -> Message:
    return listed((f"{name} = {state}" for name, state in pairs), most)


def change_text(change: Change) -> str:
    state, value = f"{change.node} = {change.state}", figure(change.value, 3)
    return {
        "observed": tr("{state} observed", state=state),
        "forced": tr("{state} forced", state=state),
        "probability": tr("P({state}) set to {value}", state=state, value=value),
        "belief": tr("P({state}) now believed to be {value}", state=state, value=value),
        "likelihood": tr("Report of {state}, likelihood ratio {value}", state=state, value=value),
    }[change.kind]


def probability(value: float) -> str:
    """Rare events go by their exponent, as analysts write them, and only certainty is 100 %."""
    if 0 < value < RARE:
        return f"{value:.2e}"
    return ">\u00a099.9\u00a0%" if 0.9995 <= value < 1 - 1e-12 else chance(value)


def probabilities(*values: float) -> list[str]:
    """All in one notation, so that they can be compared at a glance."""
    if any(0 < value < RARE for value in values):
        return [f"{value:.2e}" for value in values]
    return list(map(probability, values))


def share(value: float) -> str:
    return "<\u00a00.01\u00a0%" if 0 < abs(value) < RARE else probability(value)


def amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else figure(value, 3)


def _is_plain(network: Network, node: int, state: int) -> bool:
    """Whether the node's name alone says that it is in this state."""
    return network.sizes[node] == 2 and folded(network.states[node][state]) in ("yes", "true", "是")


def _described(network: Network, node: int) -> str:
    """A fault tree's names are often codes, which a short comment spells out."""
    name = network.names[node]
    comment = " ".join(network.comments.get(name, "").split())
    if 0 < len(comment) <= LONGEST_GLOSS and " " not in name and comment != name:
        return tr("{name} ({comment})", name=in_quotes(name), comment=comment)
    return str(in_quotes(name))


def _under_evidence(risk: Assessment, finding: str) -> str:
    seen, forced = pairs_text(risk.evidence), pairs_text(risk.forced)
    if risk.evidence and risk.forced:
        return tr("Given {seen}, and with {forced} forced: {finding}", seen=seen, forced=forced, finding=finding)
    if risk.forced:
        return tr("With {forced} forced: {finding}", forced=forced, finding=finding)
    return tr("Given {seen}: {finding}", seen=seen, finding=finding) if risk.evidence else finding


def _of_sighting(risk: Assessment) -> str:
    if risk.question.seen is None:
        return ""
    if risk.question.seen in risk.question.event:
        return tr("The evidence says that it happened.")
    return tr("The evidence says that it did not happen.")


def _of_roots(risk: Assessment) -> str:
    if not risk.leading:
        if risk.evidence or risk.forced:
            return tr("No root cause that is still open changes that.")
        return tr("No root cause changes that yet: edit the tables of probabilities.")
    first = next(cause for cause in risk.root_causes if cause.name == risk.leading[0])
    network = risk.question.network
    node, part = network.numbers[first.name], share(first.fussell_vesely)
    if risk.leading[1:]:
        return tr(
            "The main contributors are {names}: holding any one of them safe would remove {share} of the risk.",
            names=listed(map(in_quotes, risk.leading), MOST_NAMED),
            share=part,
        )
    if _is_plain(network, node, network.states[node].index(first.riskiest)):
        return tr(
            "The main contributor is {name}: preventing it would remove {share} of the risk.",
            name=_described(network, node),
            share=part,
        )
    return tr(
        "The main contributor is {name}: holding it at {safest} would remove {share} of the risk.",
        name=_described(network, node),
        safest=in_quotes(first.safest.strip()),
        share=part,
    )


def _of_loss(risk: Assessment) -> str:
    if math.isnan(risk.loss):
        return ""
    if not (risk.plan and risk.plan.chosen):
        return tr("The expected loss is {loss}.", loss=amount(risk.loss))
    return tr(
        "The expected loss is {loss}; spending {cost} on {barriers} lowers it to {after}.",
        loss=amount(risk.loss),
        cost=amount(risk.plan.cost),
        barriers=listed(map(in_quotes, risk.plan.chosen), MOST_NAMED),
        after=amount(risk.plan.loss),
    )
