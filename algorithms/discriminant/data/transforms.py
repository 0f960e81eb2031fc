"""From a table's columns to the values that the model sees, in the same way for training and new samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.rows import pieces, thinned
from algorithms.discriminant.study import Transform
from algorithms.errors import InputError
from algorithms.messages import plural, tr
from algorithms.notices import Notice, note
from algorithms.phrases import listed
from algorithms.progress import Progress, silent
from algorithms.tables import Table

BEND_SHARES = (1, 1 / 4, 1 / 16, 1 / 64)
SIGNED_SHARE = 0.05
"""With more negative values than this, a sharp bend would give a symmetric variable two humps."""
CLEAR_SKEW = 1.0
ROWS_JUDGED = 2_000


@dataclass(frozen=True, eq=False)
class Transforms:
    names: tuple[str, ...]
    transforms: tuple[Transform, ...]
    factor: float
    zeros: Floats
    """(p,) what stands for a zero under a logarithm: half the smallest positive training value."""
    bends: Floats
    """(p,) the c of each automatic asinh(x / c); NaN where there is none."""

    def having(self, *transforms: Transform) -> list[int]:
        return [position for position, transform in enumerate(self.transforms) if transform in transforms]

    def label(self, variable: int) -> str:
        name = self.names[variable]
        if np.isfinite(bend := self.bends[variable]):
            return tr("asinh({name}/{bend:g})", name=name, bend=bend)
        shown = {
            "auto": name,
            "none": name,
            "log": f"log10({name})",
            "clr": f"clr({name})",
            "scale": f"{self.factor:g}×{name}",
        }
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
            block[np.isinf(block)] = np.nan
            positive = np.where(block[logged] == 0, self.zeros[logged, None], block[logged])
            block[logged] = np.log(np.where(positive > 0, positive, np.nan))
            block[decimal] /= np.log(10)
            block[parts] -= block[parts].sum(axis=0) / max(1, len(parts))
            block[scaled] *= self.factor
            values[piece] = bent(block.T, self.bends)
        return values


def learn_transforms(
    wanted: dict[str, Transform], factor: float, columns: Sequence[Floats], rows: Flags
) -> tuple[Transforms, list[Notice]]:
    """`rows` marks the training rows."""
    transforms, zeros = dict(wanted), np.full(len(columns), np.nan)
    negative, zero_counts = [], {}
    for position, (name, column) in enumerate(zip(wanted, columns, strict=True)):
        if wanted[name] in ("log", "clr"):
            values = column[rows & np.isfinite(column)]
            if not values.any() or values.min() < 0:
                negative.append(name)
                transforms[name] = "none"
                continue
            zeros[position] = values[values > 0].min() / 2
            zero_counts[name] = int(np.sum(values == 0))
    encoding = Transforms(tuple(wanted), tuple(transforms.values()), factor, zeros, np.full(len(columns), np.nan))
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


def bent(values: Floats, bends: Floats) -> Floats:
    """asinh(x / c) is a logarithm that accepts zeros and negative values."""
    wanted = np.isfinite(bends)
    if not wanted.any():
        return values
    scaled = values / np.where(wanted, bends, 1.0)
    return np.asarray(np.arcsinh(scaled) if wanted.all() else np.where(wanted, np.arcsinh(scaled), values))


def choose_bends(values: Floats, rows: Indices, automatic: Sequence[int]) -> Floats:
    """(p,): for each automatic variable, the c that leaves these rows least skewed, or NaN if none helps."""
    bends = np.full(values.shape[1], np.nan)
    if not automatic:
        return bends
    block = np.sort(values[thinned(rows, ROWS_JUDGED)][:, automatic].T)
    known, each = ~np.isnan(block), np.arange(len(automatic))
    sizes = np.sort(np.where(block == 0, np.nan, np.abs(block)))
    typical = np.nan_to_num(sizes[each, np.isfinite(sizes).sum(axis=1) // 2 % sizes.shape[1]], nan=1.0)
    # Two digits are enough, and make the equations short.
    tried = np.array([[float(f"{size * share:.2g}") for size in typical] for share in BEND_SHARES])
    block = np.nan_to_num(block)
    skews = np.array(
        [_skew(block / typical[:, None], known), *(_skew(np.arcsinh(block / c[:, None]), known) for c in tried)]
    )
    signed = (block < 0).sum(axis=1) > SIGNED_SHARE * known.sum(axis=1)
    distinct = 1 + ((np.diff(block) > 0) & known[:, 1:]).sum(axis=1)
    skews[2:, signed] = np.inf
    skews[1:, (signed & (skews[0] < CLEAR_SKEW)) | (distinct < 3)] = np.inf
    best = skews.argmin(axis=0)
    bends[automatic] = np.where(best > 0, tried[best - 1, each], np.nan)
    return bends


def _skew(block: Floats, known: Flags) -> Floats:
    counts = np.maximum(known.sum(axis=1), 1)
    deviations = (block - (block.sum(axis=1) / counts)[:, None]) * known
    squares = deviations * deviations
    spread = np.maximum(squares.sum(axis=1) / counts, 1e-100)
    skews: Floats = np.abs(np.einsum("ij,ij->i", squares, deviations)) / counts / spread**1.5
    return skews
