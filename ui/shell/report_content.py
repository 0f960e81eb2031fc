"""What a workbench contributes to a report. Each has a `report` module with an `OUTLINE`."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QWidget

from algorithms.messages import Text
from ui.plots.bars import Bars
from ui.tables.frame_model import ColumnStyle

FRONT_ROWS = 12
MOST_ROWS = 250
BARS_DRAWN = 12
FULL_SIZE = 672
"""The width at which a figure's words are as large on paper as on screen."""


@dataclass(frozen=True)
class Heading:
    """Within a section."""

    text: Text


@dataclass(frozen=True)
class Figure:
    """One of the window's own widgets, already given its subject; it is drawn off screen at this size."""

    caption: Text
    widget: QWidget
    width: int = 760
    height: int = 400


@dataclass(frozen=True)
class Tabular:
    """Blank columns are left out. A long or wide table is cut short, and the report says so."""

    caption: Text
    frame: pd.DataFrame
    styles: Mapping[str, ColumnStyle] = field(default_factory=dict)
    row_names: bool = False
    most_rows: int = 25


Block = Text | Heading | Figure | Tabular
"""A text is a paragraph."""


def always(result: object) -> bool:
    return True


def on_request(result: object) -> bool:
    return False


@dataclass(frozen=True)
class Section:
    """Each callable takes the result. Nothing is worked out for a section that is left out."""

    id: str
    """Saved in projects and typed after --section, so it never changes."""
    title: Text
    blocks: Callable[[Any], Iterable[Block]]
    applies: Callable[[Any], object] = always
    usual: Callable[[Any], object] = always
    """Whether it is written unless the user says otherwise."""
    in_appendix: bool = False


@dataclass(frozen=True)
class Outline:
    front: Callable[[Any], Iterable[Block]]
    """The one picture and the one table of page 1, which no section repeats."""
    sections: tuple[Section, ...]
    shown_settings: Collection[str] = ()
    """Paths, without positions, that the appendix's list of settings leaves to the sections."""


def bar_figure(caption: Text, bars: Bars, width: int = Figure.width) -> Figure:
    """As tall as its bars need."""
    bars.resize(width, Figure.height)
    bars.ensurePolished()
    rows = bars.row_rect(min(len(bars.bars), BARS_DRAWN)).top()
    return Figure(caption, bars, width, int(rows) + 2 * bars.fontMetrics().height() + 10)
