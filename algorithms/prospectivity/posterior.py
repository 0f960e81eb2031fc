"""The LS-SVM fitted to the whole study area, and its maps."""

from dataclasses import dataclass

import numpy as np

from algorithms.cache import stage
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.encoding import Array
from algorithms.prospectivity.fields import Field
from algorithms.prospectivity.learning import Fitted, Plan, learn
from algorithms.prospectivity.lssvm import Scores
from algorithms.prospectivity.ranking import RankedMap, rank
from algorithms.prospectivity.sites import Sites
from algorithms.prospectivity.stack import Stack
from algorithms.prospectivity.tiles import STRIP_CELLS, in_parallel, one_blas_thread, strips
from algorithms.prospectivity.validation import whole_lesson

FAMILIAR_SHARE = 0.99


@dataclass(frozen=True, eq=False)
class Posterior:
    fitted: Fitted
    scores: RankedMap
    uncertainty: Field
    """The standard deviation of the latent value, on whose scale the classes are -1 and +1."""
    familiar: float
    """Ground that is more uncertain than this is unlike the training data."""
    unfamiliar_share: float


@stage
def map_posterior(
    stack: Stack, deposits: Sites, non_deposits: Sites | None, plan: Plan, progress: Progress = silent
) -> Posterior:
    with one_blas_thread():
        fitted = learn(whole_lesson(stack, deposits, non_deposits), plan, lambda: progress(0, "Tuning the LS-SVM"))
        known = np.sqrt(_variance(fitted.classifier.score(fitted.training.inputs)))
        familiar, at_stake = float(np.quantile(known, FAMILIAR_SHARE, method="higher")) * 1.001, _gap_variances(fitted)
    shape, encoding = stack.grid.shape, fitted.encoding
    logit, uncertainty = Field(shape, np.float32), Field(shape, np.float32)

    def score(rows: slice) -> int:
        inside = stack.inside[rows].ravel()
        within = slice(None) if inside.all() else inside
        codes = [layer.levels.codes[rows].ravel()[within] for layer in stack.layers]
        values = [
            layer.aligned.values[rows].ravel()[within] if table is None else None
            for layer, table in zip(stack.layers, encoding.tables, strict=True)
        ]
        scores = fitted.classifier.score(encoding.inputs(codes, values))
        variance = _variance(scores)
        for layer, column, added in zip(stack.layers, codes, at_stake, strict=True):
            if layer.levels.cells[-1]:
                variance[column == len(layer.levels)] += added
        strip = np.full((2, len(inside)), np.nan, np.float32)
        strip[0, within], strip[1, within] = scores.logit, np.sqrt(variance)
        logit[rows], uncertainty[rows] = strip
        return int(np.count_nonzero(strip[1] > familiar))

    load = len(fitted.training.landmarks) // 32 + len(stack.layers) // 10
    pieces = strips(shape, max(1, min(STRIP_CELLS // max(load, 1) // shape[1], shape[0] // 4)))
    unfamiliar = sum(in_parallel(score, pieces, part(progress, 0.05, 0.9), "Scoring the cells"))
    return Posterior(fitted, rank(logit, part(progress, 0.9, 1)), uncertainty, familiar, unfamiliar / stack.cells)


def _variance(scores: Scores) -> Array:
    return np.asarray((scores.variance_plus + scores.variance_minus) / 2)


def _gap_variances(fitted: Fitted) -> list[float]:
    """For each layer, the mean squared change of the latent value at the training sites when it is missing."""
    training, variances = fitted.training, []
    whole = fitted.classifier.score(training.inputs).latent
    for layer in range(training.inputs.shape[1]):
        without = training.inputs.copy()
        without[:, layer] = 0
        change = fitted.classifier.score(without).latent - whole
        variances.append(float(np.average(change**2, weights=training.weights)))
    return variances
