"""The settings of the steps that turn one layer into another."""

from typing import Annotated, Literal

from pydantic import Field

from algorithms.messages import message
from algorithms.settings import Settings, setting

FILTERS = {
    "vertical": message("Vertical derivative"),
    "horizontal": message("Total horizontal derivative"),
    "east": message("Derivative to the east"),
    "north": message("Derivative to the north"),
    "tilt": message("Tilt"),
    "analytic": message("Analytic signal"),
    "upward": message("Upward continuation"),
    "residual": message("Residual"),
    "pole": message("Reduction to the pole"),
    "mean": message("Local mean"),
    "texture": message("Local texture"),
    "slope": message("Slope"),
}


class Filter(Settings):
    """A filter of a grid of ordered values."""

    step: Literal["filter"] = "filter"
    kind: Literal[
        "vertical",
        "horizontal",
        "east",
        "north",
        "tilt",
        "analytic",
        "upward",
        "residual",
        "pole",
        "mean",
        "texture",
        "slope",
    ] = setting("vertical", "Filter", "What to make of the grid.", labels=FILTERS)
    distance: float = setting(
        1000.0,
        "Height or radius",
        "The height of a continuation or residual; half the side of a local window.",
        unit="m",
        gt=0,
        le=1e7,
    )
    inclination: float | None = setting(
        None, "Inclination", "Of the Earth's field at the survey; negative in the south.", unit="°", ge=-90, le=90
    )
    declination: float = setting(
        0.0, "Declination", "Of the Earth's field, clockwise from grid north.", unit="°", ge=-360, le=360
    )

    @property
    def title(self) -> str:
        return str(FILTERS[self.kind])

    @property
    def used(self) -> tuple[str, ...]:
        if self.kind == "pole":
            return ("inclination", "declination")
        return ("distance",) if self.kind in ("upward", "residual", "mean", "texture") else ()


class Calculate(Settings):
    """A formula over this layer's `value` and any other layers."""

    step: Literal["calculate"] = "calculate"
    formula: str = setting(
        "value", "Formula", 'Of value and other layers by name, such as ln(value) or K / Th * (Geology = "granite").'
    )

    @property
    def title(self) -> str:
        return self.formula

    @property
    def used(self) -> tuple[str, ...]:
        return ("formula",)


class Contacts(Settings):
    """The distance to the contacts between the units of a layer of classes."""

    step: Literal["contacts"] = "contacts"
    of: tuple[str, ...] = setting((), "Contacts of", "Units, with semicolons between them. Left blank, all.")
    against: tuple[str, ...] = setting((), "Against", "The units on the other side. Left blank, any.")

    @property
    def title(self) -> str:
        return str(message("Distance to contacts"))

    @property
    def used(self) -> tuple[str, ...]:
        return ("of", "against")


class Group(Settings):
    """Units joined into groups or, if every group is named by a number, given those values."""

    step: Literal["group"] = "group"
    groups: tuple[str, ...] = setting(
        (), "Groups", "Such as Mafic = basalt | gabbro; Other = *. Numbers for names give ordered values."
    )

    @property
    def title(self) -> str:
        return str(message("Group or reclass units"))

    @property
    def used(self) -> tuple[str, ...]:
        return ("groups",)


LayerStep = Annotated[Filter | Calculate | Contacts | Group, Field(discriminator="step")]


def step_named(name: str, *values: str) -> LayerStep:
    """By a filter's kind or a step's own name; `values` are those of its settings, in order."""
    others: dict[str, LayerStep] = {"calculate": Calculate(), "contacts": Contacts(), "group": Group()}
    step = others.get(name) or Filter(kind=name)
    listed = isinstance(step, Contacts | Group)
    given = [tuple(filter(None, map(str.strip, value.split(";")))) if listed else value for value in values]
    return step.edit(**dict(zip(step.used, given, strict=False)))
