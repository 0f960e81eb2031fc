"""The LS-SVM fitted to the whole study area, and its maps."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.arrays import Array
from algorithms.cache import stage
from algorithms.lssvm.classifier import Classifier, Scores
from algorithms.messages import tr
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.grid.fields import STRIP_CELLS, Field, strips
from algorithms.prospectivity.models.learning import Fitted, Plan, learn
from algorithms.prospectivity.models.training_set import whole_training_set
from algorithms.prospectivity.scoring.ranking import RankedMap, rank
from algorithms.threads import in_parallel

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
    fitted = learn(
        whole_training_set(stack, deposits, non_deposits), plan, lambda: progress(0, tr("Tuning the LS-SVM"))
    )
    known = np.sqrt(_variance(fitted.classifier.score(fitted.training.inputs)))
    familiar = float(np.quantile(known, FAMILIAR_SHARE, method="higher")) * 1.001
    logit, uncertainty = score_cells(stack, fitted, part(progress, 0.05, 0.9))
    unfamiliar = sum(int(np.count_nonzero(uncertainty[rows] > familiar)) for rows in strips(stack.grid.shape))
    return Posterior(
        fitted=fitted,
        scores=rank(logit, part(progress, 0.9, 1)),
        uncertainty=uncertainty,
        familiar=familiar,
        unfamiliar_share=unfamiliar / stack.cells,
    )


def score_cells(stack: Stack, fitted: Fitted, progress: Progress) -> tuple[Field, Field]:
    """The logit and the uncertainty of every cell."""
    gaps = {
        at: _gap_variance(fitted, stack.owners == at) for at, layer in enumerate(stack.layers) if layer.levels.cells[-1]
    }
    shape, encoding = stack.grid.shape, fitted.encoding
    logit, uncertainty = Field(shape, np.float32), Field(shape, np.float32)

    def score(rows: slice) -> None:
        inside = stack.inside[rows].ravel()
        within = slice(None) if inside.all() else inside
        codes = [column[within] for column in stack.codes_in(rows)]
        values = [
            layer.aligned.values[rows].ravel()[within] if table is None else None
            for layer, table in zip(stack.layers, encoding.tables, strict=False)
        ]
        scores, variance = encoding.averaged(
            partial(logit_and_variance, fitted.classifier), encoding.inputs(codes, values)
        )
        for at, added in gaps.items():
            variance[codes[at] == len(stack.layers[at].levels)] += added
        strip = np.full((2, len(inside)), np.nan, np.float32)
        strip[0, within], strip[1, within] = scores, np.sqrt(variance)
        logit[rows], uncertainty[rows] = strip

    # Cancel waits for the pieces in hand, so they are small.
    load = len(fitted.training.landmarks) // 32 + len(stack.columns) // 10
    pieces = strips(shape, max(1, min(STRIP_CELLS // max(load, 4) // shape[1], shape[0] // 4)))
    list(in_parallel(score, pieces, progress, tr("Scoring the cells")))
    return logit, uncertainty


def logit_and_variance(classifier: Classifier, inputs: Array) -> Array:
    scores = classifier.for_maps.score(inputs)
    return np.array([scores.logit, _variance(scores)])


def _variance(scores: Scores) -> Array:
    return np.asarray((scores.variance_plus + scores.variance_minus) / 2)


def _gap_variance(fitted: Fitted, columns: Array) -> float:
    """The mean squared change of the latent value at the training sites when a layer is missing."""
    training, without = fitted.training, fitted.training.inputs.copy()
    without[:, columns] = 0
    change = fitted.classifier.score(without).latent - fitted.classifier.score(training.inputs).latent
    return float(np.average(change**2, weights=training.weights))
