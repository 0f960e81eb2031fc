"""From a study to its result."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Codes
from algorithms.causal.effects.explanation import Explanation, explain_case, explain_rows, marginal, with_implied_states
from algorithms.causal.effects.interventions import interventions_of
from algorithms.causal.effects.omitted import omitted_factors
from algorithms.causal.effects.ranking import Findings, Ranking
from algorithms.causal.effects.uncertainty import MOST_GRAPHS, bootstrap_bounds, direction_bounds, other_networks
from algorithms.causal.result import Result
from algorithms.causal.risk.assessment import assess
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.structure.learning import arc_support
from algorithms.causal.structure.model import model_of
from algorithms.causal.study import AFTER_EVENT, Assignments, Study
from algorithms.errors import InputError, LimitError, UnfinishedError
from algorithms.messages import message, tr
from algorithms.network.beliefs import ContradictionError, posteriors
from algorithms.notices import Notice, note, warning
from algorithms.phrases import alternatives, in_quotes
from algorithms.progress import Progress, part, silent
from algorithms.tables import load_table
from algorithms.threads import one_blas_thread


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
        load_table(study.table, progress).column(study.outcome)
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
    try:
        result = replace(result, outcome=outcome, event=_event(study, model, outcome, case))
        return _with_causes(result, outcome, case, part(progress, 0.7, 1))
    except LimitError as error:
        # The network must stay on show, since removing arcs is the remedy.
        return replace(result, outcome=outcome, obstacle=error.message)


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
    events = explain_rows(model, outcome, event, study.reading, progress=part(progress, 0, 0.3))
    result = replace(
        result,
        events=_ranking(study, model, events, part(progress, 0.3, 0.6)) if events else None,
        interventions=interventions_of(model, outcome, event, part(progress, 0.6, 0.7)) if model.records else None,
        omitted=omitted_factors(model, outcome, event, part(progress, 0.7, 0.8)),
    )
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
        text = tr(
            "No column is placed in time, so an arc between factors may point the wrong way. See Variables (--tier)."
        )
        result = _cautioned(result, note(text))
    if case is None:
        return result
    if model.records is None:
        try:
            case = with_implied_states(model.network, case, progress)
        except ContradictionError as error:
            if study.reading == "causal":
                return replace(
                    result,
                    events=None,
                    obstacle=message("The network holds this case impossible. {reason}", reason=error.message),
                )
    one = explain_case(
        model,
        outcome=outcome,
        event=event,
        case=tuple(case.tolist()),
        reading=study.reading,
        progress=part(progress, 0.8, 0.85),
    )
    return replace(result, case=_ranking(study, model, one, part(progress, 0.85, 1)))


def _ranking(study: Study, model: FittedNetwork, explanation: Explanation, progress: Progress) -> Ranking:
    intervals = bootstrap_bounds(model, explanation, study.resamples, study.seed, part(progress, 0, 0.7))
    return Findings(
        model.network, explanation, intervals, direction_bounds(model, explanation, part(progress, 0.7, 1))
    ).at(study.theta)
