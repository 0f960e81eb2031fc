"""From a table's columns to the values that the model sees, in the same way for training and new samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.rows import pieces
from algorithms.discriminant.study import Transform
from algorithms.errors import InputError
from algorithms.messages import plural, tr
from algorithms.notices import Notice, note
from algorithms.phrases import listed
from algorithms.progress import Progress, silent
from algorithms.tables import Table


@dataclass(frozen=True, eq=False)
class Transforms:
    names: tuple[str, ...]
    transforms: tuple[Transform, ...]
    factor: float
    zeros: Floats
    """(p,) what stands for a zero under a logarithm: half the smallest positive training value."""

    def having(self, *transforms: Transform) -> list[int]:
        return [position for position, transform in enumerate(self.transforms) if transform in transforms]

    def label(self, variable: int) -> str:
        name = self.names[variable]
        shown = {"none": name, "log": f"log10({name})", "clr": f"clr({name})", "scale": f"{self.factor:g}×{name}"}
        return shown[self.transforms[variable]]

    def inputs(self, variables: Sequence[int]) -> list[int]:
        """The measurements that these variables need: a centred log-ratio needs all its parts."""
        parts = self.having("clr")
        return list(dict.fromkeys([*variables, *(parts if set(parts) & set(variables) else ())]))

    def columns(self, table: Table, essential: Sequence[int] = ()) -> list[Floats]:
        """As measured. A column that is absent is all missing, and so is one of text unless it is `essential`."""
        blank, columns = np.full(len(table), np.nan), []
        for position, name in enumerate(self.names):
            found = table.find(name)
            readable = found is not None and (
                table.frame[found].dtype.kind == "f" or (position in essential and table.frame[found].count() > 0)
            )
            columns.append(table.numbers(name) if readable else blank)
        return columns

    def encode(self, columns: Sequence[Floats], rows: Indices, progress: Progress = silent) -> Floats:
        """(rows, p); NaN where a value is missing or has no logarithm."""
        values = np.empty((len(rows), len(columns)))
        decimal, parts, scaled = self.having("log"), self.having("clr"), self.having("scale")
        logged = decimal + parts
        every = len(rows) == len(columns[0])
        for piece in pieces(*values.shape):
            progress(piece.start / len(rows), tr("Gathering the variables"))
            block = np.array([column[piece if every else rows[piece]] for column in columns])
            positive = np.where(block[logged] == 0, self.zeros[logged, None], block[logged])
            block[logged] = np.log(np.where(positive > 0, positive, np.nan))
            block[decimal] /= np.log(10)
            block[parts] -= block[parts].sum(axis=0) / max(1, len(parts))
            block[scaled] *= self.factor
            values[piece] = block.T
        return values


def learn_transforms(
    wanted: dict[str, Transform], factor: float, columns: Sequence[Floats], rows: Flags
) -> tuple[Transforms, list[Notice]]:
    """`rows` marks the training rows."""
    transforms, zeros = dict(wanted), np.full(len(columns), np.nan)
    negative, zero_counts = [], {}
    for position, (name, column) in enumerate(zip(wanted, columns, strict=True)):
        if wanted[name] in ("log", "clr"):
            values = column[rows]
            if values.min() < 0 or values.max() == 0:
                negative.append(name)
                transforms[name] = "none"
                continue
            zeros[position] = values[values > 0].min() / 2
            zero_counts[name] = int(np.sum(values == 0))
    encoding = Transforms(tuple(wanted), tuple(transforms.values()), factor, zeros)
    if len(encoding.having("clr")) == 1:
        raise InputError("A centred log-ratio needs at least two parts. Give it to more variables, or use a logarithm.")
    notices = []
    if negative:
        notices.append(
            note("Left as measured, since negative values have no logarithm: {negative}.", negative=listed(negative))
        )
    if replaced := [
        str(plural("{name} ({count} row)", "{name} ({count:,} rows)", count, name=name))
        for name, count in zero_counts.items()
        if count
    ]:
        text = tr(
            "Before taking logarithms, zeros became half the smallest positive value in {replaced}.",
            replaced=listed(replaced),
        )
        notices.append(note(text))
    return encoding, notices
