"""An assessment in sentences."""

import math

from algorithms.causal.expert import Change
from algorithms.causal.risk.assessment import Assessment
from algorithms.messages import Message, sentences, tr
from algorithms.phrases import chance, figure, listed
from algorithms.settings import labels_of

MOST_NAMED = 4


def risk_answer(risk: Assessment, event: str) -> str:
    if math.isnan(risk.probability):
        return tr("The evidence cannot all hold together. Withdraw some of it.")
    if not risk.probability:
        return _under_evidence(risk, tr("{event} cannot happen in this network.", event=event))
    start = tr("{event} has a probability of {chance}.", event=event, chance=chance(risk.probability))
    if doubt := risk.doubt:
        start = tr(
            "{event} has a probability of {chance} (90\u00a0% interval {low} to {high}).",
            event=event,
            chance=chance(risk.probability),
            low=chance(doubt.low),
            high=chance(doubt.high),
        )
    return str(sentences(_under_evidence(risk, start), _of_sighting(risk), _of_roots(risk), _of_loss(risk)))


def pairs_text(pairs: tuple[tuple[str, str], ...], most: int = MOST_NAMED) -> Message:
    return listed((f"{name} = {state}" for name, state in pairs), most)


def change_text(change: Change) -> str:
    value = "" if change.kind in ("observed", "forced") else figure(change.value, 3)
    return f"{change.node} = {change.state} {labels_of(Change.model_fields['kind'])[change.kind]} {value}".strip()


def amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else figure(value, 3)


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
        return tr("It is observed to have happened.")
    return tr("It is observed not to have happened.")


def _of_roots(risk: Assessment) -> str:
    if not risk.leading:
        if risk.evidence or risk.forced:
            return tr("No root cause that is still open changes that.")
        return tr("No root cause changes that yet: edit the tables of probabilities.")
    first = risk.root_causes[0]
    if risk.leading[1:]:
        return tr(
            "It owes most to {names}: holding any one of them safe would remove {share} of the risk.",
            names=listed(risk.leading, MOST_NAMED),
            share=chance(first.fussell_vesely),
        )
    return tr(
        "It owes most to {name} = {state} ({posterior} given the event): holding that at {safest} would remove "
        "{share} of the risk.",
        name=first.name,
        state=first.riskiest,
        safest=first.safest,
        share=chance(first.fussell_vesely),
        posterior=chance(first.posterior),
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
        barriers=listed(risk.plan.chosen, MOST_NAMED),
        after=amount(risk.plan.loss),
    )
