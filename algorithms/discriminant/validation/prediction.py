"""Classifying samples that took no part in the fit."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.labels import is_unknown
from algorithms.discriminant.rules.fitted import FittedModel
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.messages import Message, heading, message, plural, tr
from algorithms.names import find_name
from algorithms.phrases import listed
from algorithms.progress import Progress, silent
from algorithms.tables import Role, Table
from algorithms.tables.steps.shows import BASE, TOP

UNLIKE = heading("Unlike every class")


class Batch(StrEnum):
    """Which samples were classified. The values are those of the command line's JSON."""

    NEW = "New samples"
    TEST = "Test table"
    UNLABELLED = "Unlabelled rows"
    TRAINING = "Training table"


BATCH_TITLES = {
    Batch.NEW: message("New samples"),
    Batch.TEST: message("Test table"),
    Batch.UNLABELLED: message("Unlabelled rows"),
    Batch.TRAINING: message("Training table"),
}


@dataclass(frozen=True, eq=False)
class Prediction:
    """Arrays have a row for each of `rows`; a sample that was not classified has class -1 and NaN elsewhere."""

    batch: Batch
    table: Table
    rows: Indices
    values: Floats
    classes: Indices
    """The nearest class, even for a sample unlike them all; `answers` is what is shown."""
    posteriors: Floats
    typicality: Floats
    """For the class given."""
    unlike: Flags
    """Less typical of every class than the model allows."""
    outside: Flags
    """(n, p): beyond the training range, in a variable that was used."""
    lacking: Flags
    """(n, p): a measurement that the model uses is missing."""
    model: FittedModel
    truth: Indices
    """-1 without a label, -2 for a label that is none of the classes."""

    @property
    def title(self) -> Message:
        return BATCH_TITLES[self.batch]

    @property
    def answer_names(self) -> tuple[str, ...]:
        classes = self.model.classes
        return (*classes, f"{UNLIKE} (Footwall)" if UNLIKE in classes else UNLIKE)

    @property
    def answers(self) -> Indices:
        """Positions in `answer_names`."""
        return np.where(self.unlike & (not self.model.names_strangers), len(self.model.classes), self.classes)

    @property
    def tally(self) -> Message:
        """How many samples got each answer."""
        names = [*self.model.classes, tr("unlike every class"), tr("not classified")]
        counts = np.bincount(self.answers % len(names), minlength=len(names))
        found = listed(
            (
                message("{count:,} {answer}", count=count, answer=name)
                for name, count in zip(names, counts, strict=True)
                if count
            ),
            20,
        )
        values = {"name": self.table.name, "found": found}
        if not len(self.rows):
            return message("'{name}' has no show.", name=self.table.name)
        if self.of_shows:
            return plural(
                "'{name}' has {count} layer: {found}. The rest is no show.",
                "'{name}' has {count:,} layers: {found}. The rest is no show.",
                len(self.rows),
                **values,
            )
        return plural(
            "Of {count} sample in '{name}': {found}.",
            "Of {count:,} samples in '{name}': {found}.",
            len(self.rows),
            **values,
        )

    def summary(self) -> dict[str, Any]:
        names = np.array([*self.answer_names, None], dtype=object)
        return {
            "table": self.batch.value,
            "rows": self.table.frame.index[self.rows].tolist(),
            "classes": names[self.answers].tolist(),
            "nearest": names[self.classes].tolist(),
            "unclassified": self.unclassified,
            "unlike_every_class": int(self.unlike.sum()),
            **({"layers": self.layers()} if self.of_shows else {}),
        }

    @property
    def of_shows(self) -> bool:
        return bool(self.table.found.get("shows"))

    def layers(self) -> list[dict[str, Any]]:
        """For shows. A posterior is that of the class given, so a show unlike every class has none."""
        frame, column, layers = self.table.frame.iloc[self.rows], self.table.fullest(Role.WELL), []
        wells = frame[column].astype(object).fillna("").tolist() if column else [""] * len(frame)
        for well, top, base, answer, chances in zip(
            wells, frame[TOP], frame[BASE], self.answers, self.posteriors, strict=True
        ):
            chance = float(chances[answer]) if 0 <= answer < len(chances) else None
            layers.append(
                {
                    "well": well,
                    "top": top,
                    "base": base,
                    "class": (*self.answer_names, None)[answer],
                    "posterior": chance,
                }
            )
        return layers

    @property
    def unclassified(self) -> int:
        return int(np.sum(self.classes < 0))

    @property
    def scored(self) -> Indices:
        return np.flatnonzero((self.truth >= 0) & (self.classes >= 0))

    def outcome(self) -> Outcome | None:
        at = self.scored
        return Outcome(self.truth[at], self.classes[at], self.posteriors[at], self.rows[at]) if len(at) else None


def predict(batch: Batch, table: Table, rows: Indices, model: FittedModel, progress: Progress = silent) -> Prediction:
    encoding, count = model.transforms, len(rows)
    needed = encoding.inputs(model.rule.variables.tolist())
    columns = encoding.columns(table, needed)
    values = encoding.encode(columns, rows, progress)
    lacking, logged = np.zeros(values.shape, dtype=bool), encoding.having("log", "clr")
    for variable in needed:
        measured = columns[variable][rows]
        lacking[:, variable] = ~np.isfinite(measured) | ((measured < 0) & (variable in logged))
    truth = np.full(count, -1)
    if table.find(model.class_column):
        codes, names = table.labels(model.class_column)
        found = (find_name(name, model.classes) for name in names)
        others = (-1 if is_unknown(name) else -2 for name in names)
        known = (model.classes.index(name) if name else other for name, other in zip(found, others, strict=True))
        truth = np.array([*known, -1])[codes[rows]]
    prediction = Prediction(
        batch=batch,
        table=table,
        rows=rows,
        values=values,
        classes=np.full(count, -1),
        posteriors=np.full((count, len(model.classes)), np.nan),
        typicality=np.full(count, np.nan),
        unlike=np.zeros(count, dtype=bool),
        outside=np.zeros_like(lacking),
        lacking=lacking,
        model=model,
        truth=truth,
    )
    usable = ~lacking.any(axis=1)
    if model.takes_gaps:
        usable |= np.isfinite(values[:, model.rule.variables]).any(axis=1)
    _answer(prediction, np.flatnonzero(usable), model, progress)
    return prediction


def _answer(prediction: Prediction, positions: Indices, model: FittedModel, progress: Progress) -> None:
    values = prediction.values if len(positions) == len(prediction.rows) else prediction.values[positions]
    answers, typicality = model.rule.classify(values, progress), model.rule.typicality(values, progress)
    prediction.classes[positions], prediction.posteriors[positions] = answers.classes, answers.posteriors
    prediction.typicality[positions] = typicality[np.arange(len(positions)), answers.classes]
    prediction.unlike[positions] = typicality.max(axis=1) < model.rule.least_typicality
    for variable in model.transforms.inputs(model.rule.variables.tolist()):
        progress(1, tr("Checking the ranges"))
        if not prediction.lacking[positions, variable].all():
            measured = prediction.table.numbers(model.names[variable])[prediction.rows[positions]]
            least, greatest = model.ranges[variable]
            prediction.outside[positions, variable] = (measured < least) | (measured > greatest)
