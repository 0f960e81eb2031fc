"""From a study to its result. Each stage is cached, so an edit redoes only what follows from it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.errors import InputError, UnfinishedError
from algorithms.messages import plural
from algorithms.notices import Notice, warning
from algorithms.phrases import quoted
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.cautions import cautions
from algorithms.prospectivity.evidence.sites import FEWEST_SITES, Sites, locate, place
from algorithms.prospectivity.evidence.stack import Places, Stack, build_stack, with_textures, without
from algorithms.prospectivity.evidence.steps import needed
from algorithms.prospectivity.grid.features import points_of, read_features
from algorithms.prospectivity.grid.fields import Field
from algorithms.prospectivity.grid.layout import ChosenGrid, lay_out
from algorithms.prospectivity.grid.overlays import overlay
from algorithms.prospectivity.inputs.uses import without_giveaways
from algorithms.prospectivity.models.baselines import BASELINES, Baseline, Location, WeightsOfEvidence
from algorithms.prospectivity.models.fuzzy import FuzzyOverlay
from algorithms.prospectivity.models.learning import Plan
from algorithms.prospectivity.models.training_set import Learner, Splitting, proposed_buffer, proposed_unit_area
from algorithms.prospectivity.recipes import Features
from algorithms.prospectivity.result import Doubt, Performance, Result
from algorithms.prospectivity.scored import ScoredMap
from algorithms.prospectivity.scoring.explanation import effects_in, explain, layer_effects
from algorithms.prospectivity.scoring.posterior import Posterior, map_posterior
from algorithms.prospectivity.scoring.ranking import RankedMap, map_learner, rank
from algorithms.prospectivity.scoring.saved_model import apply_model, map_applied
from algorithms.prospectivity.scoring.weights_map import map_weights
from algorithms.prospectivity.study import Study
from algorithms.prospectivity.targets.finding import find_targets
from algorithms.prospectivity.targets.listing import list_targets
from algorithms.prospectivity.targets.parcels import rank_parcels
from algorithms.prospectivity.untrained import UntrainedResult
from algorithms.prospectivity.validation.curves import SuccessRateCurve
from algorithms.prospectivity.validation.folds import deal_folds, proposed_block
from algorithms.prospectivity.validation.held_out import Trial, cross_validate, training_success
from algorithms.prospectivity.validation.leaks import suspects
from algorithms.threads import one_blas_thread


def evidence_of(study: Study, progress: Progress = silent) -> tuple[Stack, ChosenGrid]:
    """The layers in use on one grid. This needs no deposits."""
    recipes = tuple((layer.name, study.whole_recipe(layer)) for layer in study.layers if layer.use)
    if study.layers and not recipes:
        raise UnfinishedError(
            "Every layer is switched off, as one made from points at the deposits is at first. Switch one on, or add "
            "other evidence."
        )
    if not recipes:
        raise UnfinishedError("There is no evidence yet. Add a layer, such as a geology map or the distance to faults.")
    layout = lay_out(
        tuple(recipe.origin for _, recipe in recipes), study.ground, study.deposits, part(progress, 0, 0.08)
    )
    if study.deposits:
        # Misplaced deposits are worth knowing about before the layers are read.
        place(study.deposits, layout.grid)
    return build_stack(
        recipes,
        layout.grid,
        study.ground.area,
        part(progress, 0.08, 1),
        needed(dict(recipes).values(), study.recipes),
        study.ground.outlines,
    ), layout


@one_blas_thread()
def analyse(study: Study, progress: Progress = silent) -> Result | UntrainedResult:
    """Align the evidence, fit and test the models, score every cell and outline the targets.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    Result or UntrainedResult
        The maps, validated figures, targets and notices; the latter for a fuzzy overlay or a saved model.

    Examples
    --------
    >>> from algorithms.prospectivity import EXAMPLES, analyse
    >>> result = analyse(EXAMPLES["murchison"]())
    >>> result.summary()["auc"]["lssvm"]["validated"] > 0.8
    True
    """
    if study.pinned:
        pinned = analyse(study.pinned, part(progress, 0, 0.3))
        return replace(analyse(study.edit(pinned=None), part(progress, 0.3, 1)), study=study, pinned=pinned)
    count = len(points_of(read_features(study.deposits).shapes)[0]) if study.deposits else 0
    if study.saved_model or study.fuzzy.always or count < FEWEST_SITES:
        return _untrained(study, progress)
    return _trained(study, progress)


def _untrained(study: Study, progress: Progress) -> UntrainedResult:
    stack, layout = evidence_of(study, part(progress, 0, 0.5))
    uncertainty, unlike, notices = None, None, list[Notice]()
    learner: Learner
    effects_of: Callable[[Places], Floats]
    if study.saved_model:
        learner = model = apply_model(study.saved_model, stack)
        logit, uncertainty, unlike = map_applied(model, part(progress, 0.5, 0.8))
        stack, scores = model.stack, _ranked(logit, part(progress, 0.8, 0.85))

        def effects_of(places: Places) -> Floats:
            return effects_in(model.stack, model.logit, model.inputs(places), model.fitted.encoding.ordinary)
    else:
        learner, notices = _fuzzy(study, stack)
        stack, effects_of = learner.stack, learner.members
        scores = map_learner(stack, None, learner, part(progress, 0.5, 0.85))
    deposits = locate(study.deposits, stack, study.ground.one_per_cell, fewest=1) if study.deposits else None
    validated, location, test = None, None, study.validation
    # Deposits that cannot be dealt into folds still say how many of them the targets hold.
    with suppress(InputError):
        if deposits and len(deposits.used) >= FEWEST_SITES:
            block = test.block or proposed_block(stack, deposits, test.folds)
            folds = deal_folds(
                stack, deposits=deposits, block=block, folds=test.folds, repeats=test.repeats, seed=test.seed
            )
            validated, location = (
                cross_validate(Trial(stack, deposits, None, folds), each) for each in (learner, Location(block))
            )
    scored = _with_targets(
        study,
        stack=stack,
        layout=layout,
        deposits=deposits,
        scores=scores,
        uncertainty=uncertainty,
        effects_of=effects_of,
        progress=part(progress, 0.9, 1),
    )
    scored = replace(scored, notices=(*notices, *scored.notices))
    return UntrainedResult(
        **vars(scored),
        effects_of=effects_of,
        validated=validated,
        location=location,
        uncertainty=uncertainty,
        unlike=unlike,
    )


_ranked = stage(rank)


def _fuzzy(study: Study, stack: Stack) -> tuple[FuzzyOverlay, list[Notice]]:
    layers, notices = {layer.name: layer for layer in study.layers}, []
    unnamed = tuple(
        each.name for each in stack.layers if each.categorical and not layers[each.name].membership.favoured
    )
    unsided = {name for name, each in layers.items() if not each.pattern.direction and each.membership.good is None}
    # The sign of a principal component is arbitrary.
    components = tuple(each.name for each in stack.layers if each.recipe.component and each.name in unsided)
    if unjudged := unnamed + components:
        if len(unjudged) == len(stack.layers):
            raise UnfinishedError(
                "There are no known deposits to learn from. Add some, or say under Evidence which units or values of "
                "{layers} are favourable (FILE::favoured=UNIT).",
                layers=quoted(unjudged),
            )
        stack = without(stack, unjudged)
        notices.append(
            warning(
                "Which units or values of {layers} are favourable? Until you say, the overlay leaves this evidence "
                "out.",
                layers=quoted(unjudged),
            )
        )
    used = tuple(layers[each.name] for each in stack.layers)
    if guessed := [each.name for each in used if each.name in unsided and not each.membership.favoured]:
        notices.append(
            warning(
                "Short distances and high values were taken as favourable in {layers}. Check that they are.",
                layers=quoted(guessed),
            )
        )
    return FuzzyOverlay(stack, used, study.fuzzy), notices


def _trained(study: Study, progress: Progress) -> Result:
    layers, ground = [layer for layer in study.layers if layer.use], study.ground
    model, test = study.model, study.validation
    stack, layout = evidence_of(study, part(progress, 0, 0.4))
    assert study.deposits
    if model.textures and model.training == "background" and not model.binary:
        stack = with_textures(stack, part(progress, 0.4, 0.42))
    deposits = locate(study.deposits, stack, ground.one_per_cell, size=model.size)
    given = model.non_deposits if model.training == "sites" else None
    barren = locate(given, stack, ground.one_per_cell, barren=True) if given else None

    count, patterns = len(deposits.used), {layer.name: layer.pattern for layer in layers}
    unit_area = study.weights.unit_area or proposed_unit_area(stack.km2, count)
    splitting = Splitting(tuple(patterns[layer.name] for layer in stack.layers), study.weights, unit_area)
    buffer = proposed_buffer(stack.km2, count) if model.buffer is None else model.buffer
    plan = Plan(model, buffer, splitting if model.binary else None)
    block = test.block or proposed_block(stack, deposits, test.folds)
    trial = Trial(
        stack,
        deposits,
        barren,
        deal_folds(stack, deposits=deposits, block=block, folds=test.folds, repeats=test.repeats, seed=test.seed),
    )

    posterior = map_posterior(stack, deposits, barren, plan, part(progress, 0.42, 0.6))
    weights = map_weights(stack, deposits, splitting, part(progress, 0.6, 0.67))
    mapped: dict[Learner, RankedMap] = {plan: posterior.scores, WeightsOfEvidence(splitting): weights.scores}
    learners = [*mapped, *(Baseline(key, buffer, model.seed) for key in BASELINES if test.compare), Location(block)]
    performance = {}
    for done, learner in enumerate(learners):
        testing = part(part(progress, 0.67, 0.92), done / len(learners), (done + 1) / len(learners))
        scores = mapped.get(learner)
        performance[learner.key] = Performance(
            title=learner.title,
            validated=cross_validate(trial, learner, testing),
            training=scores.success_rate(deposits.used.cells) if scores else training_success(trial, learner, testing),
            on_sites=_on_sites(trial, plan, posterior, scores) if scores else None,
        )
    explanation = explain(
        stack,
        deposits=deposits,
        non_deposits=barren,
        plan=plan,
        posterior=posterior,
        progress=part(progress, 0.92, 0.95),
    )
    scored = _with_targets(
        study,
        stack=stack,
        layout=layout,
        deposits=deposits,
        scores=posterior.scores,
        uncertainty=posterior.uncertainty,
        effects_of=partial(layer_effects, stack, posterior.fitted),
        progress=part(progress, 0.95, 0.99),
    )
    location = performance.pop("location")
    result = Result(
        **vars(scored),
        plan=plan,
        posterior=posterior,
        weights=weights,
        folds=trial.folds,
        performance=performance,
        explanation=explanation,
        location=location,
        other_map=map_learner(stack, deposits, Baseline(test.mapped, buffer, model.seed), part(progress, 0.99, 1))
        if test.mapped
        else None,
        doubt=_doubt(study, trial, plan, part(progress, 0.99, 1)),
    )
    notices = (*scored.notices, *(barren.notices if barren else ()))
    return replace(result, notices=tuple(dict.fromkeys((*notices, *cautions(result)))))


def _with_targets(
    study: Study,
    *,
    stack: Stack,
    layout: ChosenGrid,
    deposits: Sites | None,
    scores: RankedMap,
    uncertainty: Field | None,
    effects_of: Callable[[Places], Floats],
    progress: Progress,
) -> ScoredMap:
    grid, limits = stack.grid, study.targets
    targets = find_targets(
        stack, scores, uncertainty, deposits, limits.edit(notes=(), crs="", most=None), part(progress, 0, 0.8)
    )
    listing = list_targets(study, stack, targets, effects_of, deposits)
    polygons = limits.parcels or limits.tenements
    drawn = [
        study.ground.area,
        *(layer.recipe.features for layer in study.layers if layer.use),
        limits.tenements,
        limits.parcels,
    ]
    distinct = dict.fromkeys(features for features in drawn if isinstance(features, Features))
    notices = [*(deposits.notices if deposits else ()), *stack.notices, *layout.notices, *listing.notices]
    if targets.table.empty:
        notices.append(warning("No target is left. Take more of the area, or relax the limits on targets."))
    tested = None
    if study.validation.deposits:
        sites = locate(study.validation.deposits, stack, one_per_cell=False, fewest=1)
        trained_on = deposits.used.cells if deposits else np.empty(0, int)
        fresh = sites.used.cells[~np.isin(sites.used.cells, trained_on)]
        tested = scores.success_rate(fresh) if len(fresh) else None
        if left := len(sites.table) - len(fresh):
            notices.append(
                warning(
                    plural(
                        "Left out {count} test deposit that is off the map or in a known deposit's cell.",
                        "Left out {count:,} test deposits that are off the map or in a known deposit's cell.",
                        left,
                    )
                )
            )
    return ScoredMap(
        test_deposits=tested,
        pinned=None,
        study=study,
        stack=stack,
        proposed_cell=layout.proposed_cell,
        deposits=deposits,
        scores=scores,
        targets=targets,
        target_list=listing,
        parcels=rank_parcels(grid, scores, polygons, limits.top, part(progress, 0.8, 1)) if polygons else None,
        overlays=tuple(overlay(features.title, features, grid) for features in distinct),
        notices=tuple(dict.fromkeys(notices)),
    )


def _doubt(study: Study, trial: Trial, plan: Plan, progress: Progress) -> Doubt | None:
    # A survey sampled without regard to the deposits cannot have been made from them, however well it finds them.
    surveys = [
        each for each in without_giveaways(study).layers if each.use and study.whole_recipe(each).make == "surface"
    ]
    cleared = {layer.name for layer in study.layers if layer.independent or layer in surveys}
    names = tuple(name for name in suspects(trial.stack, trial.deposits) if name not in cleared)
    if len(names) in (0, len(trial.stack.layers)):
        return Doubt(names, None) if names else None
    rest = without(trial.stack, names)
    if plan.binary:
        patterns = {layer.name: layer.pattern for layer in study.layers}
        plan = replace(plan, binary=replace(plan.binary, patterns=tuple(patterns[layer.name] for layer in rest.layers)))
    barren = _on(rest, trial.non_deposits) if trial.non_deposits else None
    return Doubt(names, cross_validate(Trial(rest, _on(rest, trial.deposits), barren, trial.folds), plan, progress))


@stage
def _on(stack: Stack, sites: Sites) -> Sites:
    return replace(sites, used=stack.places(sites.used.cells))


def _on_sites(trial: Trial, plan: Plan, posterior: Posterior, scores: RankedMap) -> float | None:
    if plan.model.training != "sites":
        return None
    deposits, barren = (
        scores.logit.at(places.cells).round(4) for places in (trial.deposits.used, posterior.fitted.barren)
    )
    return SuccessRateCurve.among(deposits, barren).auc
