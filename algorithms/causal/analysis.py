"""From a study to its result."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Codes
from algorithms.cache import stage
from algorithms.causal.data.cases import as_recorded
from algorithms.causal.data.register import register_of
from algorithms.causal.effects.avoidable import avoidable_shares
from algorithms.causal.effects.explanation import Explanation, explain_case, explain_rows, marginal, with_implied_states
from algorithms.causal.effects.interventions import interventions_of
from algorithms.causal.effects.omitted import omitted_factors
from algorithms.causal.effects.plan import plan_of
from algorithms.causal.effects.ranking import Findings, Ranking
from algorithms.causal.effects.safest import resampled_tables
from algorithms.causal.effects.uncertainty import MOST_GRAPHS, bootstrap_bounds, direction_bounds, other_networks
from algorithms.causal.result import Result
from algorithms.causal.risk.assessment import assess
from algorithms.causal.structure.factors import tentative_factors
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.structure.learning import arc_support
from algorithms.causal.structure.model import model_of
from algorithms.causal.study import AFTER_EVENT, Assignments, Study
from algorithms.causal.validation.folds import FEWEST_EVENTS, cross_validate
from algorithms.causal.validation.scoring import score_cases
from algorithms.errors import InputError, LimitError, UnfinishedError
from algorithms.messages import message, tr
from algorithms.network.beliefs import ContradictionError, posteriors
from algorithms.network.gates import lists_safe_state_first
from algorithms.notices import Notice, note, warning
from algorithms.phrases import alternatives, in_quotes
from algorithms.progress import Progress, part, silent
from algorithms.tables import load_table
from algorithms.threads import one_blas_thread


class NoAnswerError(LimitError):
    """The outcome is out of reach on this graph, or the case is impossible. `result` holds the network, to mend."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.obstacle or "")
        self.result = result


@one_blas_thread()
def analyse(study: Study, progress: Progress = silent) -> Result:
    """Learn or read the network, and explain the outcome if there is one.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    Result
        The network, its factors, interventions and notices.

    Examples
    --------
    >>> from algorithms.causal import EXAMPLES, analyse
    >>> result = analyse(EXAMPLES["breast-cancer"]())
    >>> result.summary()["outcome"] in result.network.names
    True
    """
    if study.table and study.outcome and not study.network and study.outcome not in {node.name for node in study.nodes}:
        register_of(study, progress).table.column(study.outcome)
    model = model_of(study, part(progress, 0, 0.5))
    result = _with_beliefs(Result(study, model), part(progress, 0.5, 0.52))
    if study.arc_resamples and model.records:
        # A locked arc would have full support whatever the data say.
        unlocked = study.learning.edit(required=(), forbidden=())
        support = arc_support(model.records, unlocked, study.arc_resamples, study.seed, part(progress, 0.52, 0.7))
        result = replace(result, support=support)
    asked = study.outcome or model.network.top_event
    if asked is None:
        if study.case.row or study.case.states:
            result = _cautioned(result, warning("A case is explained only once an outcome is chosen."))
        return result
    outcome, case = model.network.node(asked), model.cases.chosen(model.network, study.case)
    if study.table and study.case.row:
        result = replace(result, recorded=as_recorded(load_table(study.table), study.case.row))
    try:
        result = replace(result, outcome=outcome, event=_event(study, model, outcome, case))
        return _with_causes(result, outcome, case, part(progress, 0.7, 1))
    except NoAnswerError:
        raise
    except LimitError as error:
        # The network must stay on show, since removing arcs is the remedy.
        raise NoAnswerError(replace(result, outcome=outcome, obstacle=error.message)) from error


def _cautioned(result: Result, *notices: Notice) -> Result:
    return replace(result, cautions=(*result.cautions, *notices))


def _with_beliefs(result: Result, progress: Progress) -> Result:
    model = result.model

    def numbered(assignments: Assignments) -> dict[int, int]:
        return {
            node: int(state) for node, state in enumerate(model.cases.typed(model.network, assignments)) if state >= 0
        }

    try:
        result = replace(result, observed=numbered(result.study.observed), intervened=numbered(result.study.intervened))
        return replace(result, beliefs=tuple(posteriors(model.network, result.observed, result.intervened, progress)))
    except InputError as error:
        return _cautioned(result, warning(error.message))


def _event(study: Study, model: FittedNetwork, outcome: int, case: Codes | None) -> tuple[int, ...]:
    network = model.network
    name, states = network.names[outcome], network.states[outcome]
    if study.event:
        event = tuple(sorted({model.cases.state(network, outcome, state) for state in study.event}))
        if len(event) == len(states):
            raise InputError(
                "Every state of '{name}' counts as the event, so there is nothing to explain. Leave one out.", name=name
            )
        return event
    if (coding := model.cases.codings.get(outcome)) and coding.former:
        return (1,)
    if len(states) == 2 and model.records is None and study.as_register:
        # An expert's failure may well be likelier than not, so the names decide before rarity does.
        if lists_safe_state_first(states) != lists_safe_state_first(states[::-1]):
            return (int(lists_safe_state_first(states)),)
        if gate := network.gates.get(outcome):
            return (int(gate.on_last),)
    if len(states) == 2:
        rows = np.bincount(model.cases.codes[outcome] + 1, minlength=3)[1:]
        first, second = rows if rows.any() else marginal(network, outcome)
        return (int(second <= first),)
    if case is not None and case[outcome] >= 0:
        return (int(case[outcome]),)
    raise UnfinishedError(
        "Say which states of '{name}' count as the event (--event): {states}.",
        name=name,
        states=alternatives(map(in_quotes, states), 12),
    )


def _with_causes(result: Result, outcome: int, case: Codes | None, progress: Progress) -> Result:
    study, model, event = result.study, result.model, result.event
    events = explain_rows(model, outcome, event, study.reading, progress=part(progress, 0, 0.1))
    if model.records:
        result = _with_prediction(
            _with_shares(result, outcome, events, part(progress, 0.1, 0.6)), part(progress, 0.6, 0.8)
        )
    if events and result.events is None:
        result = replace(result, events=_ranking(study, model, events, part(progress, 0.3, 0.6)))
    if model.records is None:
        risk = assess(
            study,
            model.network,
            outcome=outcome,
            event=event,
            observed=result.observed,
            intervened=result.intervened,
            progress=part(progress, 0.6, 0.8),
        )
        result = replace(result, risk=risk)
    if not other_networks(model, outcome)[1]:
        text = tr(
            "Ranges cover {most_graphs} of the equally good graphs, and there are more. Place the columns in time.",
            most_graphs=MOST_GRAPHS,
        )
        result = _cautioned(result, warning(text))
    unplaced = model.records is not None and set(model.records.tiers) <= {None, AFTER_EVENT}
    if unplaced and study.network is None and len(model.network.parents[outcome]) > 1:
        text = tr("No column is placed in time, so an arc between factors may point the wrong way. See Time (--tier).")
        result = _cautioned(result, warning(text))
    if case is None:
        return result
    if model.records is None:
        try:
            case = with_implied_states(model.network, case, progress)
        except ContradictionError as error:
            if study.reading == "causal":
                obstacle = message("The network holds this case impossible. {reason}", reason=error.message)
                raise NoAnswerError(replace(result, events=None, obstacle=obstacle)) from error
    one = explain_case(
        model,
        outcome=outcome,
        event=event,
        case=tuple(case.tolist()),
        reading=study.reading,
        progress=part(progress, 0.8, 0.85),
    )
    return replace(result, case=_ranking(study, model, one, part(progress, 0.85, 1)))


def _with_shares(result: Result, outcome: int, events: Explanation | None, progress: Progress) -> Result:
    study, model, event = result.study, result.model, result.event
    assert model.records is not None
    resamples = resampled_tables(model, outcome, study.resamples, study.seed, part(progress, 0, 0.3))
    tentative = _tentative(study, model, outcome)
    if events and study.reading == "causal" and model.is_counted(outcome):
        findings = Findings(
            model.network,
            events,
            shares=avoidable_shares(model, outcome, event, resamples, part(progress, 0.3, 0.7)),
            events=int(np.isin(model.records.training[outcome], event).sum()),
            tentative=tentative,
        )
        result = replace(result, events=findings.at(study.theta))
    # An arc that the user has drawn, or a graph from a file, says which comes first.
    drawn = {tail for tail, head in study.learning.required if head == model.network.names[outcome]}
    unplaced = frozenset(
        node
        for node, column in enumerate(model.records.columns)
        if column.tier is None and column.name not in drawn and study.network is None
    )
    interventions = interventions_of(model, outcome, event, resamples, part(progress, 0.7, 0.9))
    plan = plan_of(
        model,
        outcome=outcome,
        event=event,
        interventions=interventions,
        advice=study.advice,
        tentative=tentative,
        unplaced=unplaced,
        resamples=resamples,
        progress=part(progress, 0.9, 0.95),
    )
    omitted = omitted_factors(model, outcome, event, part(progress, 0.95, 1))
    return replace(result, interventions=interventions, plan=plan, unplaced=unplaced, omitted=omitted)


def _tentative(study: Study, model: FittedNetwork, outcome: int) -> frozenset[int]:
    is_learned = study.network is None and study.reads_register and model.is_counted(outcome)
    return _tentative_in(model, outcome) if is_learned else frozenset()


@stage
def _tentative_in(model: FittedNetwork, outcome: int) -> frozenset[int]:
    assert model.records is not None
    return tentative_factors(model.fits[outcome], model.records)


def _with_prediction(result: Result, progress: Progress) -> Result:
    study, model, outcome, asked = result.study, result.model, result.outcome, result.study.prediction
    assert model.records is not None and outcome is not None
    if asked.folds > 1 and model.is_counted(outcome):
        validation = cross_validate(
            model.records,
            event=result.event,
            learning=study.learning,
            given_factors=model.network.parents[outcome] if study.network else None,
            folds=asked.folds,
            boosting=asked.boosting,
            seed=study.seed,
            progress=part(progress, 0, 0.9),
        )
        result = replace(result, validation=validation)
        if validation is None:
            needed = max(FEWEST_EVENTS, asked.folds)
            lacking = note(
                "The prediction is not tested: that takes {count} events and as many other rows.", count=needed
            )
            result = _cautioned(result, lacking)
    if asked.table is None or study.table is None:
        return result
    predictions = score_cases(
        model,
        asked.table,
        records=study.table,
        outcome=outcome,
        event=result.event,
        as_register=study.reads_register,
        progress=part(progress, 0.9, 1),
    )
    return _cautioned(replace(result, predictions=predictions), *predictions.notices)


def _ranking(study: Study, model: FittedNetwork, explanation: Explanation, progress: Progress) -> Ranking:
    intervals = bootstrap_bounds(model, explanation, study.resamples, study.seed, part(progress, 0, 0.7))
    directions = direction_bounds(model, explanation, part(progress, 0.7, 1))
    tentative = _tentative(study, model, explanation.subjects.outcome)
    return Findings(model.network, explanation, intervals, directions, tentative=tentative).at(study.theta)
