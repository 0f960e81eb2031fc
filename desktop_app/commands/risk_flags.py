"""The flags of `causal` that concern evidence and an expert's risk model."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Annotated, Any, Literal

import typer

from algorithms.causal import Study
from algorithms.causal.expert import Change, Scenario
from algorithms.errors import InputError
from algorithms.messages import tr
from desktop_app.commands.analysis import assignment

_KINDS = {"@": "probability", "~": "belief", "*": "likelihood"}


def _repeated(metavar: str, explanation: str) -> Any:
    return typer.Option(metavar=metavar, help=explanation, rich_help_panel=tr("Risk model"))


def _with_risk(
    study: Study,
    *,
    observe: Annotated[list[str] | None, _repeated("VAR=STATE", tr("Observe a state."))] = None,
    do: Annotated[list[str] | None, _repeated("VAR=STATE", tr("Force a state."))] = None,
    scenario: Annotated[
        list[str] | None,
        _repeated(
            "NAME:CHANGE;CHANGE",
            tr(
                "A named what-if. A change is VAR=STATE (observed), VAR:=STATE (forced), or VAR=STATE followed by @P "
                "(its probability), ~P (a belief) or *R (a likelihood ratio)."
            ),
        ),
    ] = None,
    loss: Annotated[list[str] | None, _repeated("VAR=STATE@AMOUNT", tr("What a consequence costs."))] = None,
    barrier: Annotated[
        list[str] | None, _repeated("VAR=COST@P", tr("A barrier's cost, and the chance that it then fails."))
    ] = None,
    budget: Annotated[float | None, _repeated("AMOUNT", tr("The most that barriers may cost together."))] = None,
    error_factor: Annotated[
        list[str] | None, _repeated("VAR=FACTOR", tr("Lognormal doubt about a node's probabilities."))
    ] = None,
    experience: Annotated[
        list[str] | None, _repeated("VAR=CASES", tr("How many cases a node's probabilities are worth."))
    ] = None,
    mission_time: Annotated[
        float | None, _repeated("HOURS", tr("How long the parts of an Open-PSA tree must last."))
    ] = None,
    update: Annotated[
        Literal["all", "accidents"] | None,
        _repeated("all|accidents", tr("Update the network from the table, which holds these cases.")),
    ] = None,
) -> Study:
    risk = study.risk.edit(scenarios=list(map(_scenario, scenario or ())), budget=budget, update=update)
    if mission_time is not None:
        risk = risk.edit(mission_time=mission_time)
    for name, text in (assignment(each, "--loss") for each in loss or ()):
        state, _, value = text.rpartition("@")
        risk = risk.with_terms(name, losses=(*risk.terms_of(name).losses, (state, value)))
    for name, text in (assignment(each, "--barrier") for each in barrier or ()):
        cost, _, fails = text.partition("@")
        risk = risk.with_terms(name, cost=cost, improved=fails or 0)
    for name, value in (assignment(each, "--error-factor") for each in error_factor or ()):
        risk = risk.with_terms(name, error_factor=value)
    for name, value in (assignment(each, "--experience") for each in experience or ()):
        risk = risk.with_terms(name, experience=value)
    if risk != study.risk and not study.is_experts:
        raise InputError(
            "Scenarios, losses, barriers, doubt and --update need a network file. Give one with --network."
        )
    return study.edit(
        observed=[assignment(text, "--observe") for text in observe or ()],
        intervened=[assignment(text, "--do") for text in do or ()],
        risk=risk,
    )


def _scenario(text: str) -> Scenario:
    name, _, listed = text.partition(":")
    changes = []
    for node, state in (assignment(each, "--scenario") for each in listed.split(";")):
        change = Change(
            node=node.removesuffix(":").strip(), state=state, kind="forced" if node.endswith(":") else "observed"
        )
        if found := re.fullmatch(r"(.+)([@~*])\s*([0-9.eE-]+)", state):
            change = change.edit(state=found[1].strip(), kind=_KINDS[found[2]], value=found[3])
        changes.append(change)
    return Scenario(name=name.strip(), changes=changes)


def with_risk_flags(command: Callable[..., Study]) -> Callable[..., Study]:
    own, (_, *added) = signature(command), signature(_with_risk).parameters.values()

    @wraps(command)
    def extended(**values: Any) -> Study:
        given = {parameter.name: values.pop(parameter.name) for parameter in added}
        return _with_risk(command(**values), **given)

    extended.__signature__ = own.replace(parameters=[*own.parameters.values(), *added])  # type: ignore[attr-defined]
    return extended
