"""A table that keeps to its width, by folding away the columns that matter least."""

from collections.abc import Mapping, Sequence

import pandas as pd
from PySide6.QtGui import QResizeEvent

from algorithms.messages import plural, tr
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import button

NARROWEST_TEXT = 130
NAMES_SHARE = 0.55


class FittedTable(FrameTable):
    """Put `more` in the panel's heading. Copies and exports always have every column."""

    def __init__(self, name: str, *, spare: Sequence[str] = (), row_names: bool = False) -> None:
        """`spare` columns go first, in this order; then those on the right."""
        self._widths: list[int] = []
        super().__init__(name, row_names=row_names)
        self.spare, self._unfolded = spare, False
        self.most_shown: int | None = None
        """Columns past these are folded even where there is room."""
        self.more = button("", self._toggle, role="link", tip=tr("Show or fold the other columns"), key="more columns")
        self.more.hide()

    def show_frame(
        self,
        frame: pd.DataFrame,
        styles: Mapping[str, ColumnStyle] | None = None,
        widths: Mapping[int, int] | None = None,
    ) -> None:
        """`widths` replace the measured ones, by position."""
        self._widths = []
        for column in range(self.frame.shape[1]):
            self.setColumnHidden(column, False)
            # Or the last table's long names would keep their room.
            self.setColumnWidth(column, 1)
        super().show_frame(frame, styles)
        self.horizontalHeader().setStretchLastSection(False)
        self._widths = [(widths or {}).get(column, self.columnWidth(column)) for column in range(frame.shape[1])]
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _toggle(self) -> None:
        self._unfolded = not self._unfolded
        self._fit()

    def _fit(self) -> None:
        if not self._widths:
            self.more.hide()
            return
        # Room is kept for the scroll bar, or its coming and going would change what fits.
        room = self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width()
        names, texts = list(self.frame.columns), [dtype.kind == "O" for dtype in self.frame.dtypes]
        least = [min(width, NARROWEST_TEXT) if text else width for width, text in zip(self._widths, texts, strict=True)]
        # The first names are what a row is about, so other columns fold before those are cut.
        if True in texts:
            first = texts.index(True)
            least[first] = max(least[first], min(self._widths[first], int(NAMES_SHARE * room)))
        leaving = [*(names.index(name) for name in self.spare if name in names), *range(len(names) - 1, 0, -1)]
        shown, needed = set(range(len(names))[: self.most_shown]), sum(least[: self.most_shown])
        for column in dict.fromkeys(leaving):
            if needed > room and column in shown:
                shown.remove(column)
                needed -= least[column]
        folded, left = len(names) - len(shown), max(0, room - needed)
        for column, width in enumerate(self._widths):
            visible = self._unfolded or column in shown
            self.setColumnHidden(column, not visible)
            if visible:
                extra = width - least[column] if self._unfolded and folded else min(left, width - least[column])
                self.setColumnWidth(column, least[column] + extra)
                left -= extra
        self.more.setText(
            tr("Fewer") if self._unfolded else str(plural("{count} more column", "{count:,} more columns", folded))
        )
        self.more.setVisible(folded > 0)
