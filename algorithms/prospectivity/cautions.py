"""What a reader should know before trusting the map."""

import math
from collections.abc import Iterator

from algorithms.lssvm.classifier import C_RANGE, WIDTH_RANGE
from algorithms.messages import plural
from algorithms.notices import Notice, note, warning
from algorithms.phrases import percent, quoted
from algorithms.prospectivity.inputs.uses import without_giveaways
from algorithms.prospectivity.models.learning import MOST_SITE_LANDMARKS
from algorithms.prospectivity.result import Result

FEW_DEPOSITS = 15
MUCH_UNFAMILIAR = 0.1


def cautions(result: Result) -> Iterator[Notice]:
    study, count = result.study, len(result.deposits.used)
    if count < FEW_DEPOSITS:
        yield warning(
            plural(
                "With only {count} deposit, the map and its test are rough. Heed the AUC's interval.",
                "With only {count:,} deposits, the map and its test are rough. Heed the AUC's interval.",
                count,
            )
        )
    if unused := [layer.name for layer in study.layers if not layer.use]:
        yield note("Switched off, and in neither model: {layers}.", layers=quoted(unused))
    trusting = study.edit(layers=tuple(layer.edit(use=True) for layer in study.layers))
    if unused and (
        giveaways := [
            layer.name for layer in without_giveaways(trusting).layers if not layer.use and layer.name in unused
        ]
    ):
        yield note(
            "The points behind {layers} lie at the known deposits, and would give the answer away.",
            layers=quoted(giveaways),
        )
    yield from _bounds(result)
    if result.posterior.unfamiliar_share > MUCH_UNFAMILIAR:
        share = percent(result.posterior.unfamiliar_share)
        yield warning(
            "{share} of the area is unlike the training data or lacks evidence; its scores say little.", share=share
        )
    if study.model.non_deposits and study.model.training != "sites":
        yield note("The non-deposit sites are not used while the model trains against the whole background.")
    if study.model.training == "sites" and len(result.posterior.fitted.training.labels) > MOST_SITE_LANDMARKS:
        yield note(
            "There are so many sites that at most {most_site_landmarks} of them serve as landmarks.",
            most_site_landmarks=MOST_SITE_LANDMARKS,
        )
    if typed := [layer.name for layer in study.layers if layer.use and layer.pattern.threshold is not None]:
        yield note(
            "The thresholds of {typed} were set with every deposit in view; the test flatters the weights.",
            typed=quoted(typed),
        )
    if not study.model.binary and (
        sided := [layer.name for layer in study.layers if layer.use and layer.pattern.direction]
    ):
        yield note(
            "The favourable side of {layers} steers weights of evidence only; the main map learns it from the "
            "deposits.",
            layers=quoted(sided),
        )
    if not result.weights.independence.holds:
        yield note(result.weights.independence.verdict)


def _bounds(result: Result) -> Iterator[Notice]:
    tuning, classifier = result.plan.tuning, result.posterior.fitted.classifier
    widths = [bound * len(result.stack.columns) for bound in WIDTH_RANGE]
    if not tuning.c and classifier.c <= C_RANGE[0] * 1.01:
        yield warning("C ran to its lower bound: the layers do not tell the deposits from other ground.")
    if not tuning.c and classifier.c >= C_RANGE[1] * 0.99:
        yield warning("C ran to its upper bound: the model follows every site, and its training AUC means little.")
    if not tuning.width and tuning.family.name != "linear":
        if math.isclose(classifier.width, widths[-1]):
            yield note("The kernel width ran to its upper bound: a linear model is enough, and the map is sound.")
        if math.isclose(classifier.width, widths[0]):
            yield note("The kernel width ran to its lower bound: the score changes sharply with the evidence.")
