"""What the user decides in a discriminant analysis. Its JSON form is the saved project."""

from collections.abc import Collection, Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from algorithms.messages import (
    Message,
    message,
    untranslated,
)
from algorithms.settings import Settings, setting
from algorithms.tables import TableSource
from algorithms.tables.source import WellPicks

Criterion = Literal["wilks", "mahalanobis", "rao", "smallest-f", "unexplained", "none"]
RuleName = Literal["auto", "linear", "student", "quadratic", "flexible"]
Transform = Literal["auto", "none", "log", "clr", "scale"]

CRITERIA: dict[Criterion, Message] = {
    "wilks": message("Wilks' lambda"),
    "mahalanobis": message("Mahalanobis distance"),
    "rao": message("Rao's V"),
    "smallest-f": message("Smallest F"),
    "unexplained": message("Unexplained variance"),
    "none": message("None: use them all"),
}
TRANSFORMS: dict[Transform, Message] = {
    "auto": message("Automatic"),
    "none": message("As measured"),
    "log": message("Logarithm"),
    "clr": message("Centred log-ratio"),
    "scale": message("Scaled"),
}
RULE_NAMES: dict[RuleName, Message] = {
    "auto": message("Linear or Student-t"),
    "linear": message("Linear"),
    "student": message("Student-t"),
    "quadratic": message("Quadratic"),
    "flexible": message("Flexible"),
}
USUAL_F_REMOVE = 2.71


class Derived(Settings):
    """A variable worked out from other columns, in the training table and in new samples alike.

    Parameters
    ----------
    name : str
        What the variable is called.
    formula : str
        In terms of the columns.
    """

    name: str = Field(min_length=1, title="Name")
    formula: str = Field(min_length=1, title="Formula")
    zero_denominator: float | None = None
    """What a division by zero gives; None leaves the value missing."""
    gas: str | None = None
    """The column that must reach the gas floor for this variable to have a value."""
    background: bool = False
    """Take the formula's rolling median down each well."""


class Variables(Settings):
    """Columns that are named in neither `on` nor `off` are judged by Footwall."""

    on: tuple[str, ...] = setting((), "Switched on", "Columns to use although they would start switched off.")
    off: tuple[str, ...] = setting((), "Switched off", "A column to leave out.")
    derived: tuple[Derived, ...] = setting((), "Derived variables", "Variables worked out by formula.")
    transform: Transform = setting(
        "auto",
        "Transform all",
        "Automatic takes each variable's least skewed form. Logarithms suit skewed concentrations, and centred "
        "log-ratios suit parts of a whole. "
        "Scaling changes only the size of the coefficients.",
        labels=TRANSFORMS,
    )
    transforms: tuple[tuple[str, Transform], ...] = setting((), "Own transforms", "Exceptions, by variable.")
    factor: float = setting(100.0, "Scale by", "What scaled variables are multiplied by.", ge=1e-12, le=1e12)
    gas_floor: float = setting(
        0.0, "Gas floor", "Gas ratios are left blank where methane is below this, in methane's own unit.", ge=0
    )
    background_rows: int = setting(
        101, "Background rows", "How many rows the rolling median of a background spans.", ge=3, le=100_000
    )


class Selection(Settings):
    """How variables enter and leave the model."""

    criterion: Criterion = setting(
        "wilks",
        "Criterion",
        "How the next variable is picked. Wilks' lambda and Rao's V reward overall separation; "
        "the other three attend to the classes that are hardest to tell apart.",
        labels={**CRITERIA},
    )
    thresholds: Literal["f", "p"] = setting(
        "f", "Thresholds", "Judge entry and removal by F or by its p-value.", labels={"f": "F values", "p": "p-values"}
    )
    f_enter: float = setting(3.84, "F to enter", "A variable enters only with a partial F of at least this.", gt=0)
    f_remove: float | None = setting(
        None,
        "F to remove",
        "A variable leaves when its partial F falls below this. Unless given: 2.71, or 0.9 of F to enter if less.",
        ge=0,
        labels={None: message("Automatic")},
    )
    p_enter: float = setting(0.05, "p to enter", "A variable enters only with a p-value of at most this.", gt=0, lt=1)
    p_remove: float = setting(0.10, "p to remove", "A variable leaves when its p-value passes this.", gt=0, lt=1)
    minimum_gain: float = setting(0.0, "Least gain in V", "Under Rao's V, what a variable must add to enter.", ge=0)
    tolerance: float = setting(
        0.001,
        "Tolerance",
        "The least share of a variable's spread that the others in the model may leave unexplained.",
        ge=1e-10,
        lt=1,
    )
    screen: bool = setting(
        False,
        "Screen first",
        "First drop variables whose class means do not differ (p above 0.05), "
        "and the weaker of two that correlate above 0.9.",
    )
    forced: tuple[str, ...] = setting((), "Forced in", "A variable that enters first and never leaves.")
    last_step: int | None = setting(
        None, "Stop at step", "Use the model as it stood after this step.", ge=0, labels={None: message("The last")}
    )
    subset_size: int | None = setting(
        None,
        "Best subset of",
        "Use the exact best subset of this many variables in place of stepwise selection.",
        ge=1,
        labels={None: message("Not used")},
    )

    @property
    def removal_f(self) -> float:
        return min(USUAL_F_REMOVE, 0.9 * self.f_enter) if self.f_remove is None else self.f_remove

    @model_validator(mode="after")
    def _cannot_cycle(self) -> Self:
        if self.removal_f >= self.f_enter:
            raise ValueError(
                message(
                    "F to remove ({removal_f:g}) must be below F to enter ({f_enter:g}), or a variable could come and "
                    "go for ever. Lower F to remove first",
                    removal_f=self.removal_f,
                    f_enter=self.f_enter,
                )
            )
        if self.p_enter > self.p_remove:
            raise ValueError(
                message(
                    "p to enter ({p_enter:g}) must not be above p to remove ({p_remove:g}). Raise p to remove first",
                    p_enter=self.p_enter,
                    p_remove=self.p_remove,
                )
            )
        return self


class Prior(Settings):
    """A class's weight before any measurement.

    Parameters
    ----------
    name : str
        The class.
    weight : float
        The weights are scaled to add up to 1.
    """

    name: str
    weight: float = Field(gt=0, title="A prior")


class Cost(Settings):
    """The price of one kind of mistake.

    Parameters
    ----------
    truth : str
        The true class.
    answer : str
        The class given.
    cost : float
        A mistake that is not listed costs 1.
    """

    truth: str
    answer: str
    cost: float = Field(ge=0, title="A cost")


class Classification(Settings):
    """The rule, its priors and its costs."""

    rule: RuleName = setting(
        "auto",
        "Rule",
        "Unless given: linear or Student-t, whichever validates better. The Student-t and quadratic rules let each "
        "class have its own spread. The flexible rule adds a kernel model, and cannot be written as equations.",
        labels={**RULE_NAMES},
    )
    priors: Literal["size", "equal", "typed"] = setting(
        "size",
        "Priors",
        "How common each class is taken to be before a sample is measured.",
        labels={
            "size": message("Class sizes"),
            "equal": message("Equal"),
            "typed": message("Typed"),
        },
    )
    typed_priors: tuple[Prior, ...] = setting((), "Typed priors", "A weight for each class, equal until typed.")
    costs: tuple[Cost, ...] = setting((), "Costs", "The cost of each mistake. One that is not listed costs 1.")


class Stage(Settings):
    """Tells apart its own `classes` and its merged `groups`, each of which a later stage splits.

    Parameters
    ----------
    classes : tuple[str, ...]
        The classes that it names.
    groups : tuple['Stage', ...]
        The later stages.
    """

    classes: tuple[str, ...] = ()
    groups: tuple[Stage, ...] = ()
    criterion: Criterion | None = None
    """None follows the study's."""
    off: tuple[str, ...] = ()
    """Candidates that this stage may not use."""
    last_step: int | None = Field(None, ge=0)

    @property
    def members(self) -> tuple[str, ...]:
        return (*self.classes, *(name for group in self.groups for name in group.members))


class Staging(Settings):
    """Whether the classes are told apart at once or in stages."""

    tree: Stage | None = setting(
        None, "Tree of stages", "Which classes are merged.", labels={None: message("One stage")}
    )
    routing: Literal["hard", "soft"] = setting(
        "hard",
        "Routing",
        "Follow the winner of each stage, or multiply the stages' probabilities. With costs they are multiplied.",
        labels={"hard": message("Follow the winner"), "soft": message("Multiply probabilities")},
    )


class Validation(Settings):
    """How samples are held out."""

    by: Literal["auto", "group", "depth", "random"] = setting(
        "auto",
        "Hold out",
        "Samples from one well, or from neighbouring depths, are alike, so they are held out together.",
        labels={
            "auto": message("Automatic"),
            "group": message("Wells or sites"),
            "depth": message("Depth blocks"),
            "random": message("Random rows"),
        },
    )
    column: str | None = setting(
        None,
        "By column",
        "The well, hole, site or depth column that the folds follow.",
        labels={None: message("Automatic")},
    )
    folds: int | None = setting(
        None,
        "Folds",
        "Unless given: one for each well or site up to 30, five depth blocks, or else ten.",
        ge=2,
        le=200,
        labels={None: message("Automatic")},
    )
    seed: int = setting(0, "Seed", "Fixes the random folds.", ge=0)


class HandPicks(Settings):
    table: Literal["table", "new_table", "test_table"]
    picks: WellPicks


class Shows(Settings):
    """How a continuous gas log becomes samples."""

    use: Literal["auto", "shows", "rows"] = setting(
        "auto",
        "Samples are",
        "A gas log with tested intervals is cut into shows, and each show is one sample.",
        labels={"auto": message("Automatic"), "shows": message("Gas shows"), "rows": message("Every row")},
    )
    contrast: float = setting(
        2.0, "Show contrast", "A show has at least this many times the background gas.", gt=1, le=1000
    )
    by_hand: tuple[HandPicks, ...] = setting((), "Edited picks", "The shows of wells where you have changed them.")


class Run(Settings):
    """Every choice but the tables."""

    class_column: str | None = setting(
        None, "Class", "The column that holds each sample's known class.", labels={None: message("Automatic")}
    )
    classical: bool = setting(
        False,
        "Classical, as SPSS and R",
        "Values as measured, complete rows only, the linear rule, and every row a sample. A transform or rule that "
        "you choose still applies.",
    )
    variables: Variables = Variables()
    selection: Selection = Selection()
    classification: Classification = Classification()
    staging: Staging = Staging()
    validation: Validation = Validation()


class Pin(Settings):
    name: str = Field(min_length=1, title=untranslated("A pinned run's name"))
    run: Run


class Study(Run):
    """A labelled table, and the settings for each stage of its analysis.

    Parameters
    ----------
    table : TableSource
        The training samples.
    variables, selection, classification, staging, validation
        The settings of each stage.
    """

    table: TableSource
    test_table: TableSource | None = setting(None, "Test table", "Labelled samples that play no part in the fit.")
    new_table: TableSource | None = setting(None, "New samples", "A table of samples to classify.")
    fill_gaps: bool = setting(
        False,
        "Classify incomplete samples",
        "Under Classical too, classify a sample that lacks a variable by the variables that it has.",
    )
    shows: Shows = Shows()
    class_order: tuple[str, ...] = setting((), "Class order", "Classes that come first in tables and legends.")
    class_colours: tuple[tuple[str, Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]], ...] = setting(
        (), "Class colours", "Your own colours, by class."
    )
    pins: tuple[Pin, ...] = setting((), "Pinned runs", "Runs kept for comparison.")

    def pinned(self, name: str) -> Self:
        """The study with its present choices kept under a name."""
        run = Run(**{field: getattr(self, field) for field in Run.model_fields})
        return self.edit(pins=(*self.pins, Pin(name=name, run=run)))

    def switched(self, names: Collection[str], used: bool) -> Self:
        """Columns switched on or off. Switching one off also stops forcing it."""
        on, off = (tuple(n for n in given if n not in names) for given in (self.variables.on, self.variables.off))
        forced = tuple(name for name in self.selection.forced if used or name not in names)
        variables = self.variables.edit(on=(*on, *names) if used else on, off=off if used else (*off, *names))
        return self.edit(variables=variables, selection=self.selection.edit(forced=forced))

    def forcing(self, names: Collection[str], forced: bool) -> Self:
        others = tuple(name for name in self.selection.forced if name not in names)
        study = self.switched(names, True) if forced else self
        return study.edit_at("selection.forced", (*others, *names) if forced else others)

    def transforming(self, names: Collection[str], transform: Transform) -> Self:
        others = tuple(pair for pair in self.variables.transforms if pair[0] not in names)
        own = () if transform == self.variables.transform else tuple((name, transform) for name in names)
        return self.edit_at("variables.transforms", others + own)

    def picked(self, well: str, intervals: Iterable[tuple[float, float]] | None, table: str = "table") -> Self:
        """The study with a well's shows given as tops and bases, or for None picked by Footwall again."""
        kept = [each for each in self.shows.by_hand if (each.table, each.picks.well) != (table, well)]
        if intervals is not None:
            kept.append(HandPicks(table=table, picks=WellPicks(well=well, intervals=sorted(intervals))))
        return self.edit_at("shows.by_hand", kept)

    def coloured(self, name: str, colour: str) -> Self:
        return self.edit(class_colours=tuple({**dict(self.class_colours), name: colour}.items()))

    def restored(self, pin: Pin) -> Self:
        return self.edit(**dict(pin.run))
