"""What a workbench contributes to a report. Each has a `report` module with `sections(result)`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
from PySide6.QtWidgets import QWidget

from algorithms.messages import Text
from ui.tables.frame_model import ColumnStyle


@dataclass(frozen=True)
class Figure:
    """One of the window's own widgets, already given its subject; it is drawn off screen at this size."""

    caption: Text
    widget: QWidget
    width: int = 860
    height: int = 440


@dataclass(frozen=True)
class Tabular:
    """A long or wide table is cut short, and the report says so."""

    caption: Text
    frame: pd.DataFrame
    styles: Mapping[str, ColumnStyle] = field(default_factory=dict)
    row_names: bool = False


@dataclass(frozen=True)
class Section:
    title: Text
    blocks: tuple[Text | Figure | Tabular, ...]
    """A text is a paragraph."""
