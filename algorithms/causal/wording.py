"""A result in sentences."""

import math
import textwrap
from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.causal.data.states import BLANK
from algorithms.causal.data.timing import is_hazard
from algorithms.causal.effects.analysed import Analysed
from algorithms.causal.effects.ranking import EQUAL, FEW_ROWS, Ranked, Ranking
from algorithms.causal.risk.wording import risk_answer
from algorithms.messages import message, plural, sentences, tr
from algorithms.network.graph import Network
from algorithms.notices import Notice, note, warning
from algorithms.phrases import alternatives, in_quotes, listed, percent, quoted

STATES_NAMED = 3
LABEL_WIDTH = 40
NOTABLE_DETOUR = 0.05


_OWN_STATES = {
    "lower rate": message("lower rate"),
    "usual rate": message("usual rate"),
    "higher rate": message("higher rate"),
    "other": message("other"),
    "Dec-Feb": message("Dec-Feb"),
    "Mar-May": message("Mar-May"),
    "Jun-Aug": message("Jun-Aug"),
    "Sep-Nov": message("Sep-Nov"),
    "Mon": message("Mon"),
    "Tue": message("Tue"),
    "Wed": message("Wed"),
    "Thu": message("Thu"),
    "Fri": message("Fri"),
    "Sat": message("Sat"),
    "Sun": message("Sun"),
}


def state_text(state: str) -> str:
    """A state as it is shown. Those that Footwall names are saved in English, so that a study opens in any language."""
    low, between, high = state.partition(" to < ")
    return tr("{low} to < {high}", low=low, high=high) if between else str(_OWN_STATES.get(state, state))


def states_named(network: Network, node: int, states: Sequence[int]) -> str:
    return _named(network.names[node], [network.states[node][state] for state in states])


def _named(name: str, states: Sequence[str]) -> str:
    names = str(alternatives(map(state_text, states)))
    return f"{name} {'' if names.startswith(('<', '≥', '>', '≤')) else '= '}{names}"


def points(difference: float) -> str:
    return tr(
        "{difference} percentage points",
        difference=f"{100 * difference:{('.1f' if abs(difference) >= 0.01 else '.2g')}}",
    )


def event_name(result: Analysed) -> str:
    """As in 'injury = serious or fatal'."""
    return "" if result.outcome is None else _named(result.network.names[result.outcome], result.event_states)


def _event_in_short(result: Analysed) -> str:
    return tr("the event") if len(result.event_states) > STATES_NAMED else event_name(result)


def case_name(result: Analysed) -> str:
    return tr("the typed case") if result.study.case.row is None else tr("row {row:,}", row=result.study.case.row)


def what_happened(ranking: Ranking) -> str:
    subjects = ranking.findings.explanation.subjects
    return states_named(ranking.findings.network, subjects.outcome, np.flatnonzero(subjects.happened[:, 0]).tolist())


def answer(result: Analysed) -> str:
    network = result.network
    if not network.names:
        return tr("The network is empty. Add a node to begin.")
    if result.outcome is None:
        nodes = plural("{count} node", "{count:,} nodes", len(network.names))
        arcs = plural("{count} arc", "{count:,} arcs", len(network.arcs))
        size = tr("The network has {nodes} and {arcs}.", nodes=nodes, arcs=arcs)
        if scores := result.model.scores:
            size = tr("The network has {nodes} and {arcs} (BIC {bic:,.1f}).", nodes=nodes, arcs=arcs, bic=scores["bic"])
        return str(sentences(size, tr("Choose an outcome to see what drives it.")))
    if result.obstacle:
        return str(result.obstacle)
    if not network.parents[result.outcome]:
        return _no_factors(result, network.names[result.outcome])
    if result.case:
        return str(sentences(_of_case(result, result.case), _question_of_time(result, result.case)))
    if result.events and result.events.findings.shares:
        return str(
            sentences(_of_shares(result, result.events), _question_of_time(result, result.events), _test(result))
        )
    if result.events:
        return _of_events(result, result.events)
    if result.risk:
        return risk_answer(result.risk, event_name(result))
    return tr("No row has {event}, so there is nothing to explain.", event=event_name(result))


def _no_factors(result: Analysed, outcome: str) -> str:
    related = [omitted.name for omitted in result.omitted if omitted.gain > 0]
    if result.model.records and result.study.arcs is None and result.study.network is None and not related:
        return tr(
            "Nothing recorded before the event goes with {outcome} more than chance would give, so it has no direct "
            "factor. Merge rare states, or add columns.",
            outcome=outcome,
        )
    associated = (
        tr("It is associated with {related}, which does not make them causes.", related=listed(related, 4))
        if related
        else ""
    )
    remedy = (
        tr("Draw an arc into it, merge rare states, or try the AIC score.")
        if result.model.records
        else tr("Draw an arc into it.")
    )
    fault = tr("No arc points at {outcome}, so it has no direct factor.", outcome=outcome)
    return str(sentences(fault, associated, remedy))


def _of_case(result: Analysed, ranking: Ranking) -> str:
    case, happened, main = case_name(result), what_happened(ranking), ranking.main_factors
    subjects = ranking.findings.explanation.subjects
    if subjects.happened[list(result.event), 0].all() and result.model.cases.codings.get(subjects.outcome):
        happened = _event_in_short(result)
    if ranking.sufficient_share:
        return tr(
            "In {case}, {main} were each enough for {happened}. Changing one does little; changing them together "
            "lowers its probability by {sufficient_effect}.",
            case=case,
            main=listed(main),
            happened=happened,
            sufficient_effect=points(ranking.sufficient_effect),
        )
    if all(math.isnan(factor.joint) for factor in ranking.factors):
        names = alternatives(factor.name for factor in ranking.factors)
        return tr(
            "No direct factor can be scored in {case}. Give a state for {names} that the network allows.",
            case=case,
            names=names,
        )
    if not main and any(factor.tentative and factor.joint > EQUAL for factor in ranking.factors):
        return tr(
            "In {case}, only tentative factors made {happened} more likely, so none is named.",
            case=case,
            happened=happened,
        )
    if not main:
        return tr(
            "In {case}, no direct factor made {happened} more likely, so there is no main factor.",
            case=case,
            happened=happened,
        )
    first = ranking.factor(main[0])
    if len(main) > 1:
        return tr(
            "In {case}, {main} tie as main factors of {happened}, each with an influence of {joint:.4f}.",
            case=case,
            main=listed(main),
            happened=happened,
            joint=first.joint,
        )
    state = ranking.findings.explanation.subjects.codes[first.node, 0]
    values = {
        "case": case,
        "happened": happened,
        "factor": states_named(result.network, first.node, [state]),
        "effect": _effect(first),
    }
    if (coding := result.model.cases.codings.get(first.node)) and coding.is_grouped and first.name in result.recorded:
        values["factor"] = _named(first.name, [result.recorded[first.name]])
    if first.node in result.unplaced and ranking.findings.explanation.reading == "causal":
        return tr("In {case}, {factor} goes with {happened} most strongly: it adds {effect}.", **values)
    if first.interacting:
        return tr(
            "In {case}, the main factor of {happened} is {factor}: it added {effect}, directly and through "
            "{mediators}.",
            mediators=listed(first.interacting, 3),
            **values,
        )
    return tr("In {case}, the main factor of {happened} is {factor}: it added {effect}.", **values)


def _effect(factor: Ranked) -> str:
    return _with_doubt(tr("{points} to the probability", points=points(factor.joint)), factor)


def _with_doubt(amount: str, factor: Ranked) -> str:
    span = factor.direction_range or factor.interval
    if span is None:
        return amount
    low, high = (100 * end for end in span)
    if factor.direction_range:
        return tr("{amount} ({low:.1f} to {high:.1f}, as undecided arcs turn)", amount=amount, low=low, high=high)
    return tr("{amount} (95\u00a0% interval {low:.1f} to {high:.1f})", amount=amount, low=low, high=high)


def _of_shares(result: Analysed, ranking: Ranking) -> str:
    events, event = ranking.findings.events, _event_in_short(result)
    if not ranking.main_factors:
        return tr(
            "No factor is firmly linked to {event}, of which there are {events:,} cases.",
            events=events,
            event=event,
        )
    first = ranking.factor(ranking.main_factors[0])
    if first.joint <= EQUAL:
        return _of_events(result, ranking)
    values = {
        "name": first.name,
        "event": event,
        "harmful": _state_named(result, first.node, first.harmful or ""),
        "safest": _state_named(result, first.node, first.safest or ""),
        "share": share_with_doubt(first.joint, first.interval),
        "avoided": first.events_avoided,
        "events": events,
    }
    if first.interval and first.interval[0] <= 0:
        return tr(
            "{name} goes with {event} most strongly, and the risk is highest for {harmful}. How many of the "
            "{events:,} events could be avoided is unclear: {share}.",
            **values,
        )
    if first.node in result.unplaced or is_hazard(first.name, first.safest or ""):
        return tr(
            "{name} goes with {event} most strongly. The risk is highest for {harmful}; if all cases fared like "
            "{safest}, there would be {avoided:,.0f} fewer of the {events:,} events, or {share}.",
            **values,
        )
    if result.plan and first.name not in result.plan.changeable:
        return tr(
            "The risk of {event} lies most with {name}. It is highest for {harmful}; if all cases fared like "
            "{safest}, there would be {avoided:,.0f} fewer of the {events:,} events, or {share}.",
            **values,
        )
    return tr(
        "The leading cause of {event} is {name}. The risk is highest for {harmful}; with {safest} in every case, "
        "{avoided:,.0f} of the {events:,} events could be avoided, or {share}.",
        **values,
    )


def _state_named(result: Analysed, node: int, state: str) -> str:
    """A group's name says nothing of what it holds."""
    coding = result.model.cases.codings[node]
    if state not in coding.examples:
        return str(in_quotes(state_text(state)))
    label = textwrap.shorten(coding.examples[state], LABEL_WIDTH, placeholder="…")
    return tr("the group with '{label}'", label=label) if len(coding.members[state]) > 1 else str(in_quotes(label))


def share_with_doubt(share: float, interval: tuple[float, float] | None) -> str:
    if interval is None:
        return percent(share)
    low, high = (round(100 * end) for end in interval)
    return tr("{share} (95\u00a0% interval {low} to {high})", share=percent(share), low=low, high=high)


def _question_of_time(result: Analysed, ranking: Ranking) -> str:
    unplaced = [name for name in ranking.main_factors if ranking.factor(name).node in result.unplaced]
    if not unplaced or ranking.findings.explanation.reading != "causal":
        return ""
    return tr("Did {names} come before the event?", names=listed(unplaced))


def _test(result: Analysed) -> str:
    if (validation := result.validation) is None:
        return ""
    if validation.before_event:
        return tr(
            "On held-out rows the AUC is {auc:.2f}, or {before:.2f} from what was known before the event; the event "
            "rate alone gives 0.50.",
            auc=validation.network.auc,
            before=validation.before_event.auc,
        )
    return tr("On held-out rows the AUC is {auc:.2f}; the event rate alone gives 0.50.", auc=validation.network.auc)


def advice(result: Analysed) -> str:
    """What the changes that can be advised would do together."""
    if (plan := result.plan) is None:
        return ""
    if not plan.changes:
        return tr("Nothing can be advised yet. Advice needs a firm cause that is placed in time and can be changed.")
    values = {
        "changes": listed(_named(change.name, [change.state]) for change in plan.changes),
        "share": share_with_doubt(plan.avoidable, plan.interval),
    }
    together = tr("With {changes} in every case, the events would fall by {share}.", **values)
    if plan.uptake < 1:
        together = tr(
            "With {changes}, taken up in {uptake} of cases, the events would fall by {share}.",
            uptake=percent(plan.uptake),
            **values,
        )
    advised = {change.name for change in plan.changes}
    detours = (
        tr(
            "For {name} alone the surer figure is {joint}; the rest runs through other columns, and is only as sound "
            "as those arcs.",
            name=factor.name,
            joint=percent(factor.joint * plan.uptake),
        )
        for factor in (result.events.factors if result.events and result.events.findings.shares else ())
        if factor.name in advised and factor.total - factor.joint > NOTABLE_DETOUR
    )
    return str(sentences(together, *detours))


def _of_events(result: Analysed, ranking: Ranking) -> str:
    explanation, main = ranking.findings.explanation, ranking.main_factors
    rows = str(
        plural(
            "the {count} row with {event_name}",
            "the {count:,} rows with {event_name}",
            explanation.sampled_from or int(explanation.weights.sum()),
            event_name=event_name(result),
        )
    )
    if not main:
        return tr("Over {rows}, no direct factor made it more likely on average.", rows=rows)
    first = ranking.factor(main[0])
    if first.joint <= EQUAL and ranking.sufficient_share:
        return tr("Over {rows}, {main} were each enough, so they count only together.", rows=rows, main=listed(main))
    if len(main) > 1:
        return tr(
            "Over {rows}, {main} tie as main factors, each with a mean influence of {joint:.4f}.",
            rows=rows,
            main=listed(main),
            joint=first.joint,
        )
    return tr(
        "Over {rows}, {name} matters most: it is the main factor in {main_share} of them and adds {effect}.",
        rows=rows,
        name=first.name,
        main_share=percent(first.main_share),
        effect=_with_doubt(tr("{points} on average", points=points(first.joint)), first),
    )


def ranking_notices(result: Analysed) -> Iterator[Notice]:
    if (ranking := result.ranking) is None:
        return
    factors, explanation = ranking.factors, ranking.findings.explanation
    if tentative := [factor.name for factor in factors if factor.tentative]:
        yield note("Tentative, since chance could give as much: {names}.", names=quoted(tentative, 8))
    if void := [factor.name for factor in factors if factor.impossible or factor.independent_impossible]:
        fault = message(
            "The influence of {names} rests on evidence that the network holds impossible.", names=quoted(void)
        )
        remedy = message("The causal reading avoids this.") if explanation.reading == "published" else None
        yield warning(sentences(fault, remedy))
    if thin := [factor.name for factor in factors if factor.few_rows]:
        yield warning(
            "The influence of {thin} rests on table entries with fewer than {few_rows} rows behind them.",
            thin=quoted(thin),
            few_rows=FEW_ROWS,
        )
    if turning := [factor.name for factor in factors if factor.direction_range and not factor.tentative]:
        yield warning(
            "The influence of {turning} depends on arcs whose direction is undecided (dashed), and is given as a "
            "range. Place the columns in time, or lock those arcs.",
            turning=quoted(turning),
        )
    if blank := [factor.name for factor in factors if BLANK in result.network.states[factor.node]]:
        yield warning(
            "Being blank counts as a state of {blank}, so a gap in the records may pass for a cause.",
            blank=quoted(blank),
        )
    # In an additive table any few strong factors crowd each other near certainty, which is worth no remark.
    adds_up = ranking.findings.shares and result.model.fits[explanation.subjects.outcome].additive
    if ranking.sufficient_causes and not adds_up and not (result.case and ranking.sufficient_share):
        values = {"names": quoted(ranking.sufficient_causes), "effect": points(ranking.sufficient_effect)}
        if result.case:
            yield note(
                "{names} were each enough: changing one does little, and changing them together lowers the "
                "probability by {effect}.",
                **values,
            )
        else:
            yield note(
                "In some rows {names} were each enough: changing one does little, and changing them together lowers "
                "the probability by {effect}.",
                **values,
            )
    if result.case:
        if unknown := [factor.name for factor in factors if explanation.subjects.codes[factor.node, 0] < 0]:
            yield note("Unknown in this case, and so not scored: {unknown}.", unknown=quoted(unknown))
        shifts = [(it.influence.shifts[0], it.influence) for it in explanation.factors]
        codes = explanation.subjects.codes[:, 0]
        if undefined := [
            result.network.names[mediator]
            for moved, influence in shifts
            for at, mediator in enumerate(influence.mediators)
            if min(codes[influence.factor], codes[mediator]) >= 0 and np.isnan(moved[:, at]).any()
        ]:
            yield note(
                "The shift of {fromkeys} is undefined (0/0) and counts as no interaction.",
                fromkeys=quoted(dict.fromkeys(undefined)),
            )
    if explanation.sampled_from and not ranking.findings.shares:
        yield note(
            "The factors are averaged over a random {count:,} of the event's rows.",
            count=int(explanation.weights.sum()),
        )
