"""Why the model scores as it does: the evidence surface, each layer's relevance and response, and one cell."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Array, Floats, Indices
from algorithms.cache import stage
from algorithms.lssvm.classifier import C_RANGE, Spectrum, Training, Tuning, fit
from algorithms.messages import tr
from algorithms.progress import Progress, silent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Places, Stack
from algorithms.prospectivity.models.learning import Fitted, Plan, prepare
from algorithms.prospectivity.models.training_set import whole_training_set
from algorithms.prospectivity.scoring.posterior import Posterior
from algorithms.prospectivity.scoring.ranking import probability
from algorithms.threads import in_parallel

CURVE_POINTS = 60
MOST_CLASSES_SHOWN = 30
TYPICAL_SITES = 120
FEW_SITES = 200
DRAWS_OF_FEW_SITES = 5


@dataclass(frozen=True, eq=False)
class Surface:
    c: Floats
    widths: Floats
    merit: Floats
    """(widths, c): the log evidence, with the hyperprior if there is one."""


@dataclass(frozen=True, eq=False)
class Response:
    """The mean score of typical sites, half of them deposits, as one layer alone is varied."""

    levels: Indices
    score: Floats


@dataclass(frozen=True, eq=False)
class Explanation:
    surface: Surface
    relevance: Floats
    """For each layer, the log evidence lost by tuning the model again without it."""
    responses: tuple[Response, ...]


@stage
def explain(
    stack: Stack,
    deposits: Sites,
    non_deposits: Sites | None,
    plan: Plan,
    posterior: Posterior,
    progress: Progress = silent,
) -> Explanation:
    fitted, training_set, count = posterior.fitted, whole_training_set(stack, deposits, non_deposits), len(stack.layers)
    drawn = plan.model.training == "sites" and not non_deposits and len(fitted.training.labels) <= FEW_SITES
    trainings = [prepare(training_set, plan, draw)[1] for draw in range(1, DRAWS_OF_FEW_SITES if drawn else 1)]
    surface = _surface(fitted, plan.tuning, progress)
    relevance = np.mean(
        [_relevance(each, stack.owners, plan.tuning, progress) for each in (fitted.training, *trainings)], axis=0
    )
    responses = tuple(_response(stack, fitted, layer, training_set.tallies[layer][1]) for layer in range(count))
    return Explanation(surface, relevance, responses)


def layer_effects(stack: Stack, fitted: Fitted, places: Places) -> Floats:
    """(places, layers): how much higher the logit is than with ordinary values of the layer and its texture."""
    return effects_in(stack, fitted.logit, fitted.encoding.of(places), fitted.encoding.ordinary)


def effects_in(stack: Stack, logit: Callable[[Array], Array], inputs: Array, ordinary: Array) -> Floats:
    own, effects = logit(inputs), []
    for layer in range(len(stack.layers)):
        swapped = np.where(stack.owners == layer, ordinary[:, None, :], inputs).reshape(-1, inputs.shape[1])
        effects.append(own - logit(swapped).reshape(len(ordinary), -1).mean(axis=0))
    return np.where(np.isnan(inputs[:, : len(effects)]), 0.0, np.column_stack(effects))


def _surface(fitted: Fitted, tuning: Tuning, progress: Progress) -> Surface:
    classifier = fitted.classifier
    widths = classifier.width * np.geomspace(1 / 20, 20, 15)
    c = np.geomspace(min(C_RANGE[0], classifier.c), max(C_RANGE[1], classifier.c), 71)
    merit = []
    for width in widths.tolist():
        progress(0, tr("Mapping the evidence"))
        merit.append(tuning.merit(Spectrum(fitted.training, tuning.family, width), c))
    return Surface(c, widths, np.array(merit))


def _relevance(training: Training, owners: Indices, tuning: Tuning, progress: Progress) -> Floats:
    count = int(owners.max()) + 1

    def evidence(without: int) -> float:
        kept = owners != without
        # With no layer left, a constant input gives the model that knows nothing.
        inputs, span = (each[:, kept] if kept.any() else 0 * each for each in (training.inputs, training.span))
        return fit(replace(training, inputs=inputs, span=span), tuning).log_evidence

    whole, *lacking = in_parallel(evidence, range(-1, count), progress, tr("Weighing the layers"))
    return np.subtract(whole, lacking)


def _response(stack: Stack, fitted: Fitted, layer: int, deposits: Array) -> Response:
    evidence, training = stack.layers[layer], fitted.training
    cells, count = evidence.levels.cells[:-1], len(evidence.levels)
    mixture = cells / cells.sum() + deposits / max(deposits.sum(), 1)
    if evidence.categorical:
        levels = np.argsort(-mixture, kind="stable")[:MOST_CLASSES_SHOWN]
    else:
        steps = np.linspace(0, 0.995 * mixture.sum(), CURVE_POINTS)
        levels = np.unique(np.searchsorted(np.cumsum(mixture), steps)) if count > CURVE_POINTS else np.arange(count)
    codes, values = np.zeros((len(levels), len(stack.columns)), np.uint16), np.zeros((len(levels), len(stack.layers)))
    codes[:, layer], values[:, layer] = levels, evidence.levels.highest[levels]
    typical = np.searchsorted(
        np.cumsum(training.weights), np.linspace(0, training.weights.sum(), TYPICAL_SITES + 2)[1:-1]
    )
    inputs = np.tile(training.inputs[typical], (len(levels), 1))
    inputs[:, layer] = np.repeat(fitted.encoding.inputs(list(codes.T), list(values.T))[:, layer], len(typical))
    scores = probability(fitted.classifier.for_maps.score(inputs).logit).reshape(len(levels), -1)
    return Response(levels, scores.mean(axis=1).astype(float))
