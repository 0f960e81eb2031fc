"""From a study to its result. Each stage is cached, so an edit redoes only what follows from it."""

from dataclasses import replace

from algorithms.errors import UnfinishedError
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity import rivals
from algorithms.prospectivity.cautions import cautions
from algorithms.prospectivity.curves import Capture
from algorithms.prospectivity.explanation import explain
from algorithms.prospectivity.folds import deal_folds, proposed_block
from algorithms.prospectivity.layout import lay_out
from algorithms.prospectivity.learning import Plan
from algorithms.prospectivity.lesson import Splitting, proposed_buffer, proposed_unit_area
from algorithms.prospectivity.overlays import overlay
from algorithms.prospectivity.parcels import rank_parcels
from algorithms.prospectivity.posterior import Posterior, map_posterior
from algorithms.prospectivity.ranking import RankedMap
from algorithms.prospectivity.result import Performance, Result
from algorithms.prospectivity.sites import locate, place
from algorithms.prospectivity.stack import build_stack
from algorithms.prospectivity.study import Features, Study
from algorithms.prospectivity.targets import find_targets
from algorithms.prospectivity.validation import Trial, validate_lssvm, validate_rival, validate_weights
from algorithms.prospectivity.weights_map import map_weights
from algorithms.threads import one_blas_thread


@one_blas_thread()
def analyse(study: Study, progress: Progress = silent) -> Result:
    layers, ground, model, test = (
        [layer for layer in study.layers if layer.use],
        study.ground,
        study.model,
        study.validation,
    )
    if not layers:
        raise UnfinishedError("There is no evidence yet. Add a layer, such as a geology map or the distance to faults.")
    if study.deposits is None:
        raise UnfinishedError("There are no known deposits yet. Add them as points, or as a table with coordinates.")
    layout = lay_out(tuple(layer.recipe.origin for layer in layers), ground, study.deposits, part(progress, 0, 0.03))
    grid = layout.grid
    # Misplaced deposits are worth knowing about before the layers are read.
    place(study.deposits, grid, "deposit")
    stack = build_stack(
        tuple((layer.name, layer.recipe) for layer in layers), grid, ground.area, part(progress, 0.03, 0.4)
    )
    deposits = locate(study.deposits, stack, ground.one_per_cell)
    given = model.non_deposits if model.training == "sites" else None
    barren = locate(given, stack, ground.one_per_cell, "non-deposit site") if given else None

    count, patterns = len(deposits.used), {layer.name: layer.pattern for layer in layers}
    unit_area = study.weights.unit_area or proposed_unit_area(stack.km2, count)
    splitting = Splitting(tuple(patterns[layer.name] for layer in stack.layers), study.weights, unit_area)
    buffer = proposed_buffer(stack.km2, count) if model.buffer is None else model.buffer
    plan = Plan(model, buffer, splitting if model.binary else None)
    block = test.block or proposed_block(stack, deposits, test.folds)
    trial = Trial(stack, deposits, barren, deal_folds(stack, deposits, block, test.folds, test.repeats, test.seed))

    posterior = map_posterior(stack, deposits, barren, plan, part(progress, 0.4, 0.6))
    weights = map_weights(stack, deposits, splitting, part(progress, 0.6, 0.67))
    tests = {
        "lssvm": (posterior.scores, validate_lssvm(trial, plan, part(progress, 0.67, 0.79))),
        "wofe": (weights.scores, validate_weights(trial, splitting, part(progress, 0.79, 0.8))),
    }
    performance = {
        key: Performance(scores.capture(deposits.used.cells), validated, _on_sites(trial, plan, posterior, scores))
        for key, (scores, validated) in tests.items()
    }
    for at, key in enumerate(rivals.RIVALS if test.compare else ()):
        share = part(progress, 0.8 + 0.04 * at, 0.84 + 0.04 * at)
        performance[key] = Performance(*validate_rival(trial, key, buffer, model.seed, share))
    explanation = explain(stack, deposits, barren, plan, posterior, part(progress, 0.92, 0.95))
    targets = find_targets(grid, posterior, deposits, study.targets, part(progress, 0.95, 0.99))
    polygons = study.targets.parcels or study.targets.tenements
    parcels = rank_parcels(grid, posterior, polygons, study.targets.top, part(progress, 0.99, 1)) if polygons else None
    drawn = [ground.area, *(layer.recipe.features for layer in layers), study.targets.tenements, study.targets.parcels]
    distinct = dict.fromkeys(features for features in drawn if isinstance(features, Features))
    overlays = tuple(overlay(features.title, features, grid) for features in distinct)
    notices = (*deposits.notices, *(barren.notices if barren else ()), *stack.notices, *layout.notices)
    result = Result(
        study, stack, layout.proposed_cell, deposits, plan, posterior, weights, trial.folds, performance,
        explanation, targets, parcels, overlays, (),
    )  # fmt: skip
    return replace(result, notices=tuple(dict.fromkeys((*notices, *cautions(result)))))


def _on_sites(trial: Trial, plan: Plan, posterior: Posterior, scores: RankedMap) -> float | None:
    if plan.model.training != "sites":
        return None
    deposits, barren = (
        scores.logit.at(places.cells).round(4) for places in (trial.deposits.used, posterior.fitted.barren)
    )
    return Capture.among(deposits, barren).auc
