"""Immutable, validated settings. Forms, flags and the saved project all follow from their declarations."""

import inspect
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from algorithms.errors import InputError
from algorithms.messages import Message, Text, message, tr
from algorithms.phrases import suggestion


def setting(
    default: Any,
    title: str,
    explanation: str,
    *,
    unit: Text = "",
    labels: Mapping[Any, Text] | None = None,
    **bounds: Any,
) -> Any:
    """Declare a setting. `labels` gives the words for a Literal's values or None; `bounds` are ge, gt, le, lt.

    The title and the explanation are messages, which `title_of` and `explanation_of` render.
    """
    shown: dict[str, Any] = {"unit": unit, "labels": dict(labels or {})}
    return Field(default, title=title, description=explanation, json_schema_extra=shown, **bounds)


def title_of(field: FieldInfo) -> str:
    return tr(field.title) if field.title else ""


def explanation_of(field: FieldInfo) -> str:
    return tr(field.description) if field.description else ""


def unit_of(field: FieldInfo) -> str:
    return str(_shown(field).get("unit", ""))


def labels_of(field: FieldInfo) -> dict[Any, str]:
    return {value: str(label) for value, label in _shown(field).get("labels", {}).items()}


def _shown(field: FieldInfo) -> dict[str, Any]:
    return field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}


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

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """Complete the numpydoc docstring from the declarations, so that `help` shows what the forms do."""
        declared = [f"{name}\n    {field.description}" for name, field in cls.model_fields.items() if field.description]
        if declared:
            own = inspect.cleandoc(cls.__doc__ or "")
            cls.__doc__ = "\n".join([own if "\nParameters\n" in own else f"{own}\n\nParameters\n----------", *declared])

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
        raise InputError("There is no setting '{name}' at that place.", name=name)
    if name not in type(parent).model_fields:
        raise InputError(
            "There is no setting '{name}'. {remedy}", name=name, remedy=suggestion(name, type(parent).model_fields)
        )
    return getattr(parent, name)


def _replaced(parent: Any, names: list[str], value: Any) -> Any:
    if not names:
        return value
    name = names[0]
    child = _replaced(_child(parent, name), names[1:], value)
    if isinstance(parent, tuple):
        return (*parent[: int(name)], child, *parent[int(name) + 1 :])
    return parent.edit(**{name: child})


def _explain(model: type[Settings], error: ValidationError) -> Message:
    problem = error.errors()[0]
    context = problem.get("ctx", {})
    if isinstance(inner := context.get("error"), _InvalidSetting):
        return inner.message
    reason = inner.args[0] if isinstance(inner, ValueError) else _reason(problem["type"], context, problem["msg"])
    if not problem["loc"]:
        return message("{reason}.", reason=reason)
    name = str(problem["loc"][0])
    field = model.model_fields.get(name)
    if field is None:
        return message("There is no setting '{name}'. {remedy}", name=name, remedy=suggestion(name, model.model_fields))
    title = message(field.title) if field.title else name
    if problem["type"] == "missing":
        return message("{setting} must be given.", setting=title)
    return message(
        "{setting}: {reason} (got {value}).", setting=title, reason=reason, value=f"{problem['input']!r:.60}"
    )


def _reason(kind: str, context: Mapping[str, Any], other: str) -> Text:
    """Pydantic's own words stand for the faults that no form can make."""
    bound = next((f"{context[key]:.12g}" for key in ("gt", "ge", "lt", "le") if key in context), "")
    reasons = {
        "greater_than": message("it should be greater than {bound}", bound=bound),
        "greater_than_equal": message("it should be greater than or equal to {bound}", bound=bound),
        "less_than": message("it should be less than {bound}", bound=bound),
        "less_than_equal": message("it should be less than or equal to {bound}", bound=bound),
        "float_parsing": message("it should be a valid number"),
        "int_parsing": message("it should be a valid integer"),
        "finite_number": message("it should be a finite number"),
        "literal_error": message("it should be {choices}", choices=context.get("expected")),
    }
    return reasons.get(kind, other)
