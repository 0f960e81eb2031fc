"""The flags of `causal` that concern evidence and an expert's risk model."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Annotated, Any

import typer

from algorithms.causal import Study
from algorithms.messages import tr
from desktop_app.commands.analysis import assignment


def _repeated(metavar: str, explanation: str) -> Any:
    return typer.Option(metavar=metavar, help=explanation, rich_help_panel=tr("Risk model"))


def _with_risk(
    study: Study,
    *,
    observe: Annotated[list[str] | None, _repeated("VAR=STATE", tr("Observe a state."))] = None,
    do: Annotated[list[str] | None, _repeated("VAR=STATE", tr("Force a state."))] = None,
) -> Study:
    return study.edit(
        observed=[assignment(text, "--observe") for text in observe or ()],
        intervened=[assignment(text, "--do") for text in do or ()],
    )


def with_risk_flags(command: Callable[..., Study]) -> Callable[..., Study]:
    own, (_, *added) = signature(command), signature(_with_risk).parameters.values()

    @wraps(command)
    def extended(**values: Any) -> Study:
        given = {parameter.name: values.pop(parameter.name) for parameter in added}
        return _with_risk(command(**values), **given)

    extended.__signature__ = own.replace(parameters=[*own.parameters.values(), *added])  # type: ignore[attr-defined]
    return extended
