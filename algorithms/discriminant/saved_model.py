"""A model to hand on: a small JSON file that classifies new samples, and holds no training row."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field, ValidationError

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.data.deriving import ingredients, with_derived
from algorithms.discriminant.data.scatter import Scatter
from algorithms.discriminant.data.shows import is_continuous, picks_shows
from algorithms.discriminant.data.transforms import Transforms
from algorithms.discriminant.result import Result
from algorithms.discriminant.rules.bayes import LinearRule, QuadraticRule, StudentRule
from algorithms.discriminant.rules.fitted import FittedModel
from algorithms.discriminant.rules.model import FittedStage, StagedRule
from algorithms.discriminant.study import Selection, Transform, Variables
from algorithms.discriminant.validation.cautions import prediction_cautions, refuse_other_scales
from algorithms.discriminant.validation.prediction import Batch, Prediction, predict
from algorithms.errors import InputError
from algorithms.io.atomic import replacing
from algorithms.messages import plural, tr
from algorithms.notices import Notice, note
from algorithms.phrases import percent, quoted
from algorithms.progress import Progress, silent
from algorithms.settings import Settings
from algorithms.tables import DeclareMissing, Derive, Role, Table, TableSource, load_table
from algorithms.tables.source import PickShows
from algorithms.tables.steps.conforming import in_unit
from algorithms.tables.steps.preparing import declare_missing, derive
from algorithms.tables.steps.shows import BACKGROUND, CONTRAST, THICKNESS, pick_shows
from algorithms.tables.units import matching_name

LARGEST_FILE = 100_000_000
_RULES = {"linear": LinearRule, "student": StudentRule, "quadratic": QuadraticRule}
Matrix = tuple[tuple[float, ...], ...]


class SavedVariable(Settings):
    name: str
    transform: Transform
    zero: float | None
    bend: float | None = Field(gt=0)
    least: float
    greatest: float
    median: float


class SavedStage(Settings):
    path: tuple[int, ...]
    branches: tuple[tuple[int, ...], ...]
    rule: Literal["linear", "student", "quadratic"]
    temperature: float = Field(gt=0)
    own_share: float = Field(ge=0, lt=1)
    shrinkage: float = Field(ge=0, lt=1)
    variables: tuple[int, ...]
    priors: tuple[float, ...]
    counts: tuple[int, ...]
    means: Matrix
    products: tuple[Matrix, ...]
    """Sums of squares and products: each branch's, or for the linear rule only their total."""


class SavedModel(Settings):
    """A fitted model as plain data. Make one with `save_model`, and read one with `open_model`."""

    format: Literal["footwall discriminant model 1"]
    class_column: str
    classes: tuple[str, ...]
    accuracy: float
    interval: tuple[float, float]
    baseline: float
    validated_on: str
    inputs: tuple[tuple[str, str], ...]
    """The columns that new samples need, each with its unit."""
    below_detection: str
    shows: PickShows | None
    """Set if the samples are the shows of a gas log."""
    missing_codes: tuple[DeclareMissing, ...]
    formulas: tuple[Derive, ...]
    derived: Variables
    variables: tuple[SavedVariable, ...]
    factor: float
    stages: tuple[SavedStage, ...] = Field(min_length=1)
    costs: Matrix | None
    follows_winners: bool
    least_typicality: float
    takes_gaps: bool
    names_strangers: bool

    @property
    def description(self) -> str:
        return tr(
            "The model got '{column}' right for {accuracy} of {samples} (95\u00a0% interval {low:.0f} to {high}); "
            "always guessing the largest class got {baseline}.",
            column=self.class_column,
            accuracy=percent(self.accuracy),
            samples=self.validated_on,
            low=100 * self.interval[0],
            high=percent(self.interval[1]),
            baseline=percent(self.baseline),
        )

    def fitted(self) -> FittedModel:
        each = self.variables
        transforms = Transforms(
            names=tuple(variable.name for variable in each),
            transforms=tuple(variable.transform for variable in each),
            factor=self.factor,
            zeros=np.array([variable.zero for variable in each], dtype=float),
            bends=np.array([variable.bend for variable in each], dtype=float),
        )
        costs = None if self.costs is None else np.array(self.costs)
        return FittedModel(
            class_column=self.class_column,
            classes=self.classes,
            transforms=transforms,
            ranges=np.array([(variable.least, variable.greatest) for variable in each]),
            medians=np.array([variable.median for variable in each]),
            rule=StagedRule(tuple(map(self._stage, self.stages)), costs, self.follows_winners, self.least_typicality),
            takes_gaps=self.takes_gaps,
            names_strangers=self.names_strangers,
        )

    def _stage(self, saved: SavedStage) -> FittedStage:
        counts, products = np.array(saved.counts, dtype=float), np.array(saved.products)
        if saved.rule == "linear":
            products = products.repeat(len(counts), axis=0) / len(counts)
        branch_of = np.full(len(self.classes), -1)
        for position, branch in enumerate(saved.branches):
            branch_of[list(branch)] = position
        rule = _RULES[saved.rule](
            scatter=Scatter(counts, np.array(saved.means), products),
            variables=np.array(saved.variables, dtype=np.intp),
            priors=np.array(saved.priors),
            temperature=saved.temperature,
            own_share=saved.own_share,
            shrinkage=saved.shrinkage,
        )
        return FittedStage(
            path=saved.path,
            branches=saved.branches,
            branch_of=branch_of,
            selection=Selection(),
            allowed=np.ones(len(self.variables), dtype=bool),
            steps=(),
            adopted=0,
            rule=rule,
        )


@dataclass(frozen=True, eq=False)
class Classified:
    """New samples with a saved model's answers."""

    model: SavedModel
    prediction: Prediction
    notices: tuple[Notice, ...]

    @property
    def answer(self) -> str:
        return f"{self.prediction.tally} {self.model.description}"

    def summary(self) -> dict[str, Any]:
        return {"accuracy": {"validated": self.model.accuracy}, "predictions": [self.prediction.summary()]}


def refusal_to_save(result: Result) -> str | None:
    """Why a result cannot be handed on, if it cannot."""
    if not result.used:
        return tr("No variable is in the model, so there is nothing to save.")
    if any(node.rule_name == "flexible" for node in result.model.nodes):
        return tr("The flexible rule is made of training rows, so it cannot be handed on. Choose another rule.")
    sizes = zip(result.sample.classes, result.sample.scatter.counts, strict=True)
    if single := [name for name, count in sizes if count == 1]:
        return tr(
            "The model would give away the only sample of {names}. Add samples, or leave that class out.",
            names=quoted(single),
        )
    return None


def save_model(result: Result, path: Path | str) -> None:
    """Write the formulas, units, transforms, rule and validated accuracy as JSON.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    path : Path or str
        The file to write. The window looks for the ending `.footwall-model`.
    """
    if refusal := refusal_to_save(result):
        raise InputError("{refusal}", refusal=refusal)
    study, fitted = result.plan, result.fitted
    encoding, costs = fitted.transforms, fitted.rule.costs
    kept = np.array(encoding.inputs(fitted.rule.variables.tolist()))
    needs = ingredients(study.table, study.variables, [encoding.names[at] for at in kept])
    units, shows = needs.units, picks_shows(study.table)
    if shows:
        units = {name: unit for name, unit in units.items() if name not in (BACKGROUND, CONTRAST, THICKNESS)}
        units[shows.gas] = result.table.units.get(shows.gas, "")
    variables = (
        SavedVariable(
            name=encoding.names[at],
            transform=encoding.transforms[at],
            zero=None if np.isnan(encoding.zeros[at]) else encoding.zeros[at],
            bend=None if np.isnan(encoding.bends[at]) else encoding.bends[at],
            least=fitted.ranges[at, 0],
            greatest=fitted.ranges[at, 1],
            median=fitted.medians[at],
        )
        for at in kept
    )
    model = SavedModel(
        format="footwall discriminant model 1",
        class_column=fitted.class_column,
        classes=fitted.classes,
        accuracy=result.validated.accuracy,
        interval=result.interval,
        baseline=result.validated.baseline,
        validated_on=str(result.folds.samples),
        inputs=tuple(units.items()),
        below_detection=study.table.options.below_detection,
        shows=shows and shows.edit(picks=()),
        missing_codes=tuple(step for step in study.table.steps if isinstance(step, DeclareMissing)),
        formulas=needs.formulas,
        derived=Variables(
            derived=needs.derived, gas_floor=study.variables.gas_floor, background_rows=study.variables.background_rows
        ),
        variables=tuple(variables),
        factor=encoding.factor,
        stages=tuple(_saved_stage(node, kept) for node in fitted.rule.nodes),
        costs=None if costs is None else costs.tolist(),
        follows_winners=fitted.rule.follows_winners,
        least_typicality=fitted.rule.least_typicality,
        takes_gaps=fitted.takes_gaps,
        names_strangers=fitted.names_strangers,
    )
    with replacing(path) as scratch:
        scratch.write_text(model.model_dump_json(), encoding="utf-8")


def _saved_stage(node: FittedStage, kept: Indices) -> SavedStage:
    rule, scatter = node.rule, node.rule.scatter
    products: Floats = scatter.within[None] if node.rule_name == "linear" else scatter.by_class
    return SavedStage(
        path=node.path,
        branches=node.branches,
        rule=node.rule_name,
        temperature=rule.temperature,
        own_share=rule.own_share,
        shrinkage=rule.shrinkage,
        variables=[kept.tolist().index(variable) for variable in rule.variables],
        priors=rule.priors.tolist(),
        counts=scatter.counts.tolist(),
        means=scatter.means[:, kept].tolist(),
        products=products[:, kept[:, None], kept].tolist(),
    )


def open_model(path: Path | str) -> SavedModel:
    """Read a model that `save_model` wrote.

    Parameters
    ----------
    path : Path or str
        The model's file.

    Returns
    -------
    SavedModel
        For `classify`.
    """
    path = Path(path)
    try:
        with path.open("rb") as file:
            model = SavedModel.model_validate_json(file.read(LARGEST_FILE).decode("utf-8-sig"))
        # Arrays that do not fit together show themselves on one sample.
        fitted = model.fitted()
        if any(len(means) != len(model.variables) for stage in model.stages for means in stage.means):
            raise ValueError(path)
        with np.errstate(all="raise", under="ignore"):
            fitted.rule.typicality(fitted.rule.nodes[0].rule.scatter.means)
            fitted.rule.classify(fitted.rule.nodes[0].rule.scatter.means)
    except OSError as error:
        raise InputError("Cannot read '{name}': {reason}.", name=path.name, reason=error.strerror) from None
    except ValidationError, ValueError, IndexError, FloatingPointError:
        raise InputError(
            "'{name}' is not a discriminant model of this Footwall, or is damaged. Save it again.", name=path.name
        ) from None
    return model


def matched_columns(model: SavedModel, table: Table, mapping: Mapping[str, str | None]) -> dict[str, str | None]:
    """The table's column for each of the model's: as in `mapping`, or else by name, whatever the unit."""
    wanted = Table(tr("the model"), pd.DataFrame(columns=[name for name, _ in model.inputs]))
    given = {wanted.column(name): column and table.column(column) for name, column in mapping.items()}
    spare = [name for name in table.columns if name not in given.values() and wanted.find(name) is None]
    return {name: given.get(name, table.find(name) or matching_name(name, spare)) for name in wanted.columns}


def classify(
    model: SavedModel,
    samples: TableSource,
    mapping: Mapping[str, str | None] | None = None,
    progress: Progress = silent,
) -> Classified:
    """Classify a table with a saved model. Columns are matched by name and converted to the model's units.

    Parameters
    ----------
    model : SavedModel
        What `open_model` gave.
    samples : TableSource
        The samples to classify.
    mapping : Mapping[str, str | None], optional
        For a column of the model, the table's column that holds it, or None if it has none.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    Classified
        With `prediction` for `prediction_table`, `answer` and `notices`.
    """
    table, fitted = (
        load_table(samples.edit_at("options.below_detection", model.below_detection), progress),
        model.fitted(),
    )
    matches = matched_columns(model, table, mapping or {})
    if not any(matches.values()):
        raise InputError(
            "'{name}' has none of the model's columns, {columns}. Match them to its own (--map).",
            name=table.name,
            columns=quoted(matches),
        )
    table = _renamed(table, matches)
    for codes in model.missing_codes:
        if codes.column is None or table.find(codes.column):
            table = declare_missing(table, codes, samples.options)
    for name, unit in model.inputs:
        if matches[name] and table.frame[name].count():
            table.numbers(name)
            table = in_unit(table, name, unit, tr("the model"))
    for formula in model.formulas:
        # A formula whose input is lacking leaves a gap, which the cautions name.
        with suppress(InputError):
            table = derive(table, formula, table)
    if model.shows and not matches[model.shows.gas]:
        raise InputError(
            "The shows are picked on '{gas}'. Match it to a column of '{name}' (--map).",
            gas=model.shows.gas,
            name=table.name,
        )
    if model.shows and is_continuous(table, model.shows.gas):
        table = pick_shows(table, model.shows)
    table = with_derived(table, model.derived, new=True, progress=progress)
    refuse_other_scales(table, {name: unit for name, unit in model.inputs if unit}, fitted)
    prediction = predict(Batch.NEW, table, np.arange(len(table)), fitted, progress)
    return Classified(model, prediction, (*table.notices, *prediction_cautions(prediction)))


def _renamed(table: Table, matches: Mapping[str, str | None]) -> Table:
    """Each matched column is copied under the model's name, so that the samples keep their own beside it."""
    own, renamed = table, []
    for name, column in matches.items():
        if column == name:
            continue
        if clash := table.find(name):
            table = replace(table, frame=table.frame.drop(columns=clash))
        if column:
            table = table.with_column(
                name,
                own.frame[column],
                role=Role.MEASUREMENT,
                unit=own.units.get(column, ""),
                stray=own.stray_text.get(column),
            )
            renamed += [f"{column} → {name}"] if column != clash else []
    if renamed:
        text = plural(
            "Matched {count} column: {pairs}.",
            "Matched {count} columns: {pairs}.",
            len(renamed),
            pairs=", ".join(renamed),
        )
        table = table.noting(note(text))
    return table
