"""Edits of the choices for columns, of the outcome, and of evidence. Each returns the next study."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from algorithms.causal.data.columns import CodedColumn, columns_of
from algorithms.causal.data.states import Coding
from algorithms.causal.study import Assignments, Case, Study, Variable

_RECODING = ("cut", "parts", "cuts")


def set_variables(study: Study, names: Iterable[str], **choices: Any) -> Study:
    """Change the same choices for several columns.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    names : Iterable[str]
        The columns.
    **choices
        Fields of `Variable`.

    Returns
    -------
    Study
        The edited copy.
    """
    variables = {variable.name: variable for variable in study.variables}
    recoded = any(choice in _RECODING for choice in choices)
    for name in names:
        variables[name] = variables.get(name, Variable(name=name)).edit(**choices)
        if recoded or choices.get("used") is False:
            study = forget_states(study, name)
        if name == study.outcome and choices.get("used") is False:
            study = study.edit(outcome=None)
    return study.edit(
        variables=tuple(variable for name, variable in variables.items() if variable != Variable(name=name))
    )


def place_in_time(study: Study, names: Iterable[str], tier: int | None) -> Study:
    """Put columns in a tier. With None they stay unplaced, whatever Footwall would propose.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    names : Iterable[str]
        The columns.
    tier : int | None
        From 0 for the earliest, or `AFTER_EVENT`.

    Returns
    -------
    Study
        The edited copy.
    """
    return set_variables(study, names, tier=tier, propose=tier is not None)


def confirm_order(study: Study, columns: Mapping[str, CodedColumn] | None = None) -> Study:
    """Accept every place in time that is proposed.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    columns : Mapping[str, CodedColumn], optional
        The study's columns, if they are at hand.

    Returns
    -------
    Study
        The edited copy.
    """
    for name, column in (columns or columns_of(study)).items():
        if column.used and column.variable.tier is None and column.proposal.tier is not None:
            study = set_variables(study, [name], tier=column.proposal.tier)
    return study


def mark_changeable(study: Study, names: Iterable[str], changeable: bool) -> Study:
    """Say whether columns can be changed, and so be given as advice.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    names : Iterable[str]
        The columns.
    changeable : bool
        False keeps them to saying where the risk lies.

    Returns
    -------
    Study
        The edited copy.
    """
    chosen, advice = tuple(names), study.advice
    can, cannot = (
        tuple(it for it in marked if it not in chosen) for marked in (advice.changeable, advice.unchangeable)
    )
    can, cannot = (can + chosen, cannot) if changeable else (can, cannot + chosen)
    return study.edit(advice=advice.edit(changeable=can, unchangeable=cannot))


def name_state(study: Study, column: str, coding: Coding, original: int, text: str) -> Study:
    """Giving a state another's name merges the two. A blank name restores the original."""
    label, before = coding.originals[original], coding.states[coding.merged[original]]
    renamed = {**dict(study.variable(column).renamed), label: text.strip() or label}
    if coding.merged.count(coding.merged[original]) == 1 and not coding.is_grouped:
        study = rename_states(study, column, {before: renamed[label]})
    return set_variables(study, [column], renamed=tuple(pair for pair in renamed.items() if pair[0] != pair[1]))


def set_outcome(study: Study, name: str | None) -> Study:
    """Choose the outcome, or none.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    name : str
        The node's name.

    Returns
    -------
    Study
        The edited copy.
    """
    return study if name == study.outcome else study.edit(outcome=name, event=(), focus_positions=())


def set_evidence(study: Study, name: str, state: str, intervene: bool) -> Study:
    """Choosing the same state in the same way again withdraws it.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    name : str
        The node's name.
    state : str
        One of the node's states.
    intervene : bool
        Force the state instead of observing it.

    Returns
    -------
    Study
        The edited copy.
    """
    field = "intervened" if intervene else "observed"
    added = () if (name, state) in getattr(study, field) else ((name, state),)
    rest = {
        each: tuple(pair for pair in getattr(study, each) if pair[0] != name) for each in ("observed", "intervened")
    }
    return study.edit(**{**rest, field: rest[field] + added})


def type_case(study: Study, states: Mapping[str, str | None]) -> Study:
    """Explain a case of typed states.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    states : Mapping[str, str | None]
        By node.

    Returns
    -------
    Study
        The edited copy.
    """
    return study.edit(case=Case(states=tuple((name, state) for name, state in states.items() if state is not None)))


def forget_states(study: Study, name: str) -> Study:
    """Drop whatever names a state of this node."""
    return _mapped(study, name, lambda _: None)


def rename_states(study: Study, name: str, names: Mapping[str, str]) -> Study:
    return _mapped(study, name, lambda state: names.get(state, state))


def _mapped(study: Study, name: str, new: Callable[[str], str | None]) -> Study:
    def mapped(pairs: Assignments) -> list[tuple[str, str]]:
        return [(node, now) for node, state in pairs if (now := new(state) if node == name else state) is not None]

    return study.edit(
        event=tuple(
            dict.fromkeys(state for _, state in mapped(tuple((study.outcome or "", state) for state in study.event)))
        ),
        observed=mapped(study.observed),
        intervened=mapped(study.intervened),
        case=study.case.edit(states=mapped(study.case.states)),
    )
