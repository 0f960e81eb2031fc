"""An assessment in sentences."""

from algorithms.causal.risk.assessment import Assessment
from algorithms.messages import tr
from algorithms.phrases import chance, listed


def risk_answer(risk: Assessment, event: str) -> str:
    if not risk.probability:
        return tr("{event} cannot happen in this network.", event=event)
    start = tr("{event} has a probability of {chance}.", event=event, chance=chance(risk.probability))
    if not risk.leading:
        return tr("{start} No root cause changes that yet: edit the tables of probabilities.", start=start)
    return tr("{start} It owes most to {names}.", start=start, names=listed(risk.leading))
