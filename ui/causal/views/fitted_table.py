"""A table that keeps to the width that it is given."""

from collections.abc import Collection, Mapping

import pandas as pd
from PySide6.QtGui import QResizeEvent

from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable

NARROWEST = 60


class FittedTable(FrameTable):
    """The widest columns of text give way. Those that are `hidden` are still copied and exported."""

    def __init__(self, name: str, *, row_names: bool = False) -> None:
        super().__init__(name, row_names=row_names)
        self.hidden: Collection[str] = ()
        self._wanted: dict[int, int] = {}

    def show_frame(self, frame: pd.DataFrame, styles: Mapping[str, ColumnStyle] | None = None) -> None:
        self.horizontalHeader().setStretchLastSection(False)
        for at, width in self._wanted.items():
            self.setColumnWidth(at, width)
        super().show_frame(frame, styles)
        self.horizontalHeader().setStretchLastSection(False)
        for at, name in enumerate(frame.columns):
            self.setColumnHidden(at, name in self.hidden)
        texts = [at for at, kind in enumerate(frame.dtypes) if kind.kind == "O" and not self.isColumnHidden(at)]
        self._wanted = {at: self.columnWidth(at) for at in texts}
        self._narrow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._narrow()

    def _narrow(self) -> None:
        others = sum(self.columnWidth(at) for at in range(self.frame.shape[1]) if at not in self._wanted)
        room = self.viewport().width() - others
        for done, (at, wanted) in enumerate(sorted(self._wanted.items(), key=lambda pair: pair[1])):
            width = min(wanted, max(room // (len(self._wanted) - done), NARROWEST))
            self.setColumnWidth(at, width)
            room -= width
