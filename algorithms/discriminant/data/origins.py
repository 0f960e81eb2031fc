"""What makes rows alike besides their class: one deposit, one paper, one rock sample analysed in many spots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.tables import Role, Table
from algorithms.tables.profiles import Profile
from algorithms.tables.roles import axis_of, plain_name

FEWEST_ORIGINS = 5
LEAST_SHARED = 0.3
"""An origin matters once this share of the rows could meet a relative in training."""
LEAST_ELSEWHERE = 0.7
"""The share of rows whose class also occurs at another origin, and so can be learnt without their own."""
ONE_CLASS_EACH = 0.9
PLENTY_PER_CLASS = 4


class Origin(IntEnum):
    """In order of preference."""

    WELL = 0
    FILE = 1
    PLACE = 2
    PAPER = 3
    SPECIMEN = 4
    UNNAMED = 5
    POSITION = 6


_NAME = r"s?( ?(id|no|nr|number|name|code|label))?"
_NAMED = {
    Origin.FILE: "file|sheet",
    Origin.PLACE: r"(ore |sampl(e|ing) )?(deposit|mine|prospect|orebody|localit(y|ie)|location|outcrop|section|profile"
    rf"|volcano(e)?|eruption|pluton|intrusion|pipe|reef|lode|quarry|pit|trench|core|spring|oil ?field){_NAME}"
    "|(矿床|矿区|矿山|矿井|产地|剖面|岩体|火山|采样点|采样地点|取样地点|地点)(名称|名|编号)?",
    Origin.PAPER: r"(references?|refs?|citations?|stud(y|ies)|authors?|publications?|papers?|doi|data sources?)"
    "|(参考)?文献|(数据|资料)来源",
    Origin.SPECIMEN: rf"(sample|samp|specimen|thin section|grain|crystal|mount){_NAME}|样品(编号|号|名称)?|样号",
}
_DESCRIPTIVE = re.compile(r"type|class|facies|litho|texture|species|descr|rock name|类型|岩性|岩相|描述")
"""A finer division of the classes, which new samples will share with those in training."""


@dataclass(frozen=True)
class _Grouping:
    column: str
    kind: Origin
    count: int
    repeated: int
    """How many of its names have several rows."""
    one_class_each: bool
    shared: float
    elsewhere: float


def origin_column(
    table: Table, rows: Indices, labels: Indices, profiles: Sequence[Profile], down_a_hole: bool
) -> str | None:
    """The column whose rows must be held out together for the accuracy to hold somewhere new.

    Where each deposit has one class, a model can earn its score by recognising deposits, so the widest such grouping
    wins. Otherwise the most usual kind does.
    """
    kinds = {profile.name: _kind_of(profile) for profile in profiles}
    if down_a_hole and Origin.WELL not in kinds.values():
        # Runs down the hole are held out whole, which is stricter than its cores or samples.
        kinds = {name: kind for name, kind in kinds.items() if kind is Origin.FILE}
    found = [
        grouping
        for name, kind in kinds.items()
        if kind is not None and (grouping := _grouping(name, kind, table.labels(name)[0][rows], labels))
    ]
    named = [each for each in found if each.kind < Origin.UNNAMED]
    if wells := [each for each in named if each.kind is Origin.WELL]:
        # A few wide areas, such as two reaches of each river, are the classes over again.
        named = wells + [each for each in named if each.count >= PLENTY_PER_CLASS * (labels.max() + 1)]
    if nested := [each for each in named if each.one_class_each]:
        return min(nested, key=lambda each: each.count).column
    if named:
        return min(named, key=lambda each: each.kind).column
    # With no name to go by, the finest grouping is the least likely to be a kind of rock.
    return min(found, key=lambda each: (each.kind, -each.count)).column if found else None


def lone_origin_column(table: Table, rows: Indices, labels: Indices, profiles: Sequence[Profile]) -> str | None:
    """A specimen, paper or place that cannot be held out, since many classes have only one."""
    classes = int(labels.max()) + 1
    for kind in (Origin.SPECIMEN, Origin.PAPER, Origin.PLACE):
        for name in (profile.name for profile in profiles if _kind_of(profile) is kind):
            grouping = _described(name, kind, table.labels(name)[0][rows], labels)
            # One place for each class is the class by another name.
            telling = kind is not Origin.PLACE or grouping.count > classes
            if telling and grouping.shared >= LEAST_SHARED and grouping.elsewhere < LEAST_ELSEWHERE:
                return name
    return None


def runs_down_a_hole(depths: Floats, labels: Indices) -> bool:
    """The rows are in depth order, or, once put in it, neighbours mostly share a class."""
    steps = np.diff(depths[~np.isnan(depths)])
    if max(np.mean(steps > 0), np.mean(steps < 0)) > 0.9 if len(steps) else False:
        return True
    ordered = labels[np.argsort(depths, kind="stable")]
    by_chance = np.sum((np.bincount(labels) / len(labels)) ** 2)
    return bool(np.mean(ordered[1:] == ordered[:-1]) > (1 + by_chance) / 2)


def _kind_of(profile: Profile) -> Origin | None:
    if not profile.informative or profile.names_each_row:
        return None
    if profile.role is Role.WELL:
        return Origin.WELL
    if profile.role is Role.COORDINATE:
        return Origin.POSITION if axis_of(profile.name) else None
    if profile.role in (Role.DEPTH, Role.DATE, Role.WEIGHT) or (profile.numeric and not profile.whole):
        return None
    words = plain_name(profile.name)
    named = next((kind for kind, pattern in _NAMED.items() if re.fullmatch(pattern, words)), None)
    if named is None and profile.role is not Role.MEASUREMENT and not _DESCRIPTIVE.search(words):
        return Origin.UNNAMED
    return named


def _grouping(column: str, kind: Origin, codes: Indices, labels: Indices) -> _Grouping | None:
    """None if it is not worth holding out."""
    grouping = _described(column, kind, codes, labels)
    if kind is Origin.WELL:
        return grouping
    fewest = 2 if kind is Origin.FILE else FEWEST_ORIGINS
    if grouping.count < fewest or grouping.shared < LEAST_SHARED or grouping.elsewhere < LEAST_ELSEWHERE:
        return None
    # Names that come once do not count, or a few subtypes among sample numbers would pass for many origins.
    plenty = grouping.repeated >= PLENTY_PER_CLASS * (labels.max() + 1)
    return grouping if kind < Origin.UNNAMED or (grouping.one_class_each and plenty) else None


def _described(column: str, kind: Origin, codes: Indices, labels: Indices) -> _Grouping:
    classes = int(labels.max()) + 1
    _, groups, group_sizes = np.unique(codes, return_inverse=True, return_counts=True)
    count = len(group_sizes)
    cells, sizes = np.unique(groups * classes + labels, return_counts=True)
    commonest = np.zeros(count, dtype=np.intp)
    np.maximum.at(commonest, cells // classes, sizes)
    return _Grouping(
        column=column,
        kind=kind,
        count=count,
        repeated=int(np.count_nonzero(group_sizes > 1)),
        # Counted on the second and later rows of a group, since a group of one always has one class.
        one_class_each=bool(commonest.sum() - count >= ONE_CLASS_EACH * (len(labels) - count)),
        shared=float(np.mean((group_sizes[groups] > 1) & (codes >= 0))),
        elsewhere=float(np.mean(np.bincount(cells % classes, minlength=classes)[labels] > 1)),
    )
