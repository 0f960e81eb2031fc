"""A table's classes, without the marks that people type for a sample that has none yet."""

import re
from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Indices
from algorithms.names import folded
from algorithms.tables import Table

_NOT_YET_KNOWN = re.compile(
    r"[\W_]*\?[\W_]*|-+|(unk(nown)?|un(classified|labell?ed|tested|assigned)|not (known|classified|tested)|tb[cd]"
    r"|to be (classified|determined|predicted)|(to )?predict|pending|unbekannt|inconnue?|desconocid[oa])"
    r"\W*(sample)?\W*\d*"
    r"|(待判|待定|待测|待測|待预测|待识别|待分类|未知|未定|未分类|未试油|不明)[别别定]?(样品|样本|水样|样|层)?\d*"
)


def class_labels(table: Table, column: str, order: Sequence[str] = ()) -> tuple[Indices, tuple[str, ...]]:
    """A code for each row, -1 for a new sample, and the classes: those in `order` first, then the rest."""
    codes, names = table.labels(column)
    kept = [at for at, name in enumerate(names) if not is_unknown(name)]
    if len(names) == 2 and not any("?" in name for name in names):
        # Beside one other class, as in known and unknown, the word is a class itself.
        kept = [0, 1]
    kept.sort(key=lambda at: order.index(names[at]) if names[at] in order else len(order))
    recoded = np.full(len(names) + 1, -1)
    recoded[kept] = np.arange(len(kept))
    return recoded[codes], tuple(names[at] for at in kept)


def is_unknown(label: str) -> bool:
    return bool(_NOT_YET_KNOWN.fullmatch(folded(label)))
