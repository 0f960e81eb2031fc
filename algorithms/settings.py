"""Immutable, validated settings. Forms, flags and the saved project all follow from their declarations."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from algorithms.errors import InputError
from algorithms.phrases import suggestion


def setting(
    default: Any,
    title: str,
    explanation: str,
    *,
    unit: str = "",
    labels: Mapping[Any, str] | None = None,
    **bounds: Any,
) -> Any:
    """Declare a setting. `labels` gives the words for a Literal's values or None; `bounds` are ge, gt, le, lt."""
    shown: dict[str, Any] = {"unit": unit, "labels": dict(labels or {})}
    return Field(default, title=title, description=explanation, json_schema_extra=shown, **bounds)


class _InvalidSetting(InputError, ValueError):
    """Also a ValueError, so that pydantic goes on to try a union's other members."""


class Settings(BaseModel):
    """A hashable value: hold collections as tuples. Invalid values raise `InputError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _InvalidSetting(_explain(type(self), error)) from None

    def edit(self, **changes: Any) -> Self:
        """A validated copy with some settings changed."""
        return type(self)(**{**self.__dict__, **changes})

    def value_at(self, path: str) -> Any:
        """The value at a dotted path such as 'selection.f_enter' or 'layers.0.band'."""
        value: Any = self
        for name in path.split("."):
            value = _child(value, name)
        return value

    def edit_at(self, path: str, value: Any) -> Self:
        """A validated copy with the value at a dotted path replaced."""
        edited: Self = _replaced(self, path.split("."), value)
        return edited


def _child(parent: Any, name: str) -> Any:
    if isinstance(parent, tuple) and name.isdecimal() and int(name) < len(parent):
        return parent[int(name)]
    if not isinstance(parent, Settings):
        raise InputError(f"There is no setting '{name}' at that place.")
    if name not in type(parent).model_fields:
        raise InputError(f"There is no setting '{name}'. {suggestion(name, type(parent).model_fields)}")
    return getattr(parent, name)


def _replaced(parent: Any, names: list[str], value: Any) -> Any:
    if not names:
        return value
    name = names[0]
    child = _replaced(_child(parent, name), names[1:], value)
    if isinstance(parent, tuple):
        return (*parent[: int(name)], child, *parent[int(name) + 1 :])
    return parent.edit(**{name: child})


def _explain(model: type[Settings], error: ValidationError) -> str:
    problem = error.errors()[0]
    if isinstance(inner := problem.get("ctx", {}).get("error"), _InvalidSetting):
        return str(inner)
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if not problem["loc"]:
        return f"{message}."
    name = str(problem["loc"][0])
    field = model.model_fields.get(name)
    if field is None:
        return f"There is no setting '{name}'. {suggestion(name, model.model_fields)}"
    if problem["type"] == "missing":
        return f"{field.title or name} must be given."
    return f"{field.title or name}: {message.replace('Input should', 'it should')} (got {problem['input']!r:.60})."
