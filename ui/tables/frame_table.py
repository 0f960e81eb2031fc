"""The table that every view uses: it sorts, copies and exports."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from algorithms.arrays import Indices
from algorithms.io.table_writing import table_text, write_table
from algorithms.messages import Text, message, tr
from ui.tables.cell_painting import Cells
from ui.tables.frame_model import ColumnStyle, FrameModel, sort_order
from ui.widgets.controls import action
from ui.work.files import export
from ui.work.workspace import workspace_of

TABLE_FORMATS: dict[str, Text] = {".xlsx": message("Excel workbook"), ".csv": "CSV"}
ROWS_SORTED_AT_ONCE = 30_000
MOST_RUNS_SELECTED = 200
ROWS_MEASURED = 25
WIDEST_COLUMN = 320
WIDEST_HEADING = 200


class FrameTable(QTableView):
    """Rows are always reported by their position in the frame, however the table is sorted."""

    rows_selected = Signal(object)
    cell_clicked = Signal(int, str)
    edited = Signal(int, str, object)

    def __init__(self, name: str, *, row_names: bool = False, cells: bool = False) -> None:
        """`row_names` shows the frame's index; with `cells`, a click selects a cell instead of its row."""
        super().__init__()
        self.setAccessibleName(name)
        self.frame_model = FrameModel()
        self.frame_model.setParent(self)
        self.setModel(self.frame_model)
        self.setItemDelegate(Cells(self, self.frame_model))
        self._row_names, self._quiet = row_names, False
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        if not cells:
            self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        rows, header = self.verticalHeader(), self.horizontalHeader()
        rows.setVisible(row_names)
        rows.setMaximumWidth(WIDEST_HEADING)
        rows.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        header.setHighlightSections(False)
        # To paint itself, the header would ask the model about every selected row.
        header.setSelectionModel(QItemSelectionModel(self.frame_model, header))
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sectionPressed.disconnect()
        header.sortIndicatorChanged.connect(self._sort)
        # The edit may replace the frame, which must wait until the editor has closed.
        self.frame_model.edited.connect(self.edited, Qt.ConnectionType.QueuedConnection)
        self.selectionModel().selectionChanged.connect(self._announce_selection)
        self.clicked.connect(
            lambda at: self.cell_clicked.emit(int(self._order[at.row()]), str(self.frame.columns[at.column()]))
        )
        action(
            self,
            tr("Copy table"),
            self._copy,
            picture="copy",
            keys=QKeySequence.StandardKey.Copy,
            local=True,
            key="copy table",
        )
        action(self, tr("Export table…"), self._export, picture="export", local=True, key="export table")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def frame(self) -> pd.DataFrame:
        return self.frame_model.frame

    @property
    def _order(self) -> Indices:
        return self.frame_model.order

    def show_frame(self, frame: pd.DataFrame, styles: Mapping[str, ColumnStyle] | None = None) -> None:
        """With the same columns as before, the sorting, scrolling and current cell stay."""
        same = list(frame.columns) == list(self.frame.columns)
        current, scrolled = self.currentIndex(), self.verticalScrollBar().value()
        self.frame_model.show_frame(frame, styles or {})
        self._fit_columns(widen_only=same)
        # Qt measures a header of two lines as if it were one.
        two_lines = any(style.subtitle for style in (styles or {}).values())
        self.horizontalHeader().setTextElideMode(
            Qt.TextElideMode.ElideNone if two_lines else Qt.TextElideMode.ElideMiddle
        )
        self.updateGeometries()
        if not same:
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            return
        self._sort()
        restored = self.frame_model.index(current.row(), current.column())
        self.selectionModel().setCurrentIndex(restored, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.verticalScrollBar().setValue(scrolled)

    def selected_rows(self) -> Indices:
        chosen = np.zeros(len(self._order), dtype=bool)
        selection = self.selectionModel().selection()
        for span in (selection.at(at) for at in range(selection.count())):
            chosen[span.top() : span.bottom() + 1] = True
        return self._order[chosen]

    def select_rows(self, positions: Iterable[int]) -> None:
        """Select and reveal rows without emitting `rows_selected`."""
        model, selection = self.frame_model, QItemSelection()
        chosen = np.isin(self._order, np.fromiter(positions, dtype=np.intp))
        edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()
        if len(edges) > 2 * MOST_RUNS_SELECTED:
            # Qt is slow with many separate runs, and nobody would scroll to them all: they go to the top together.
            model.reorder(self._order[np.argsort(~chosen, kind="stable")])
            edges = [0, int(chosen.sum())]
        for first, after in zip(edges[::2], edges[1::2], strict=True):
            selection.select(model.index(first, 0), model.index(after - 1, model.columnCount() - 1))
        self._quiet = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._quiet = False
        if edges:
            self.scrollTo(model.index(edges[0], max(0, self.columnAt(0))))

    def go_to(self, position: int, column: str) -> None:
        row = int(np.flatnonzero(self._order == position)[0])
        self.setCurrentIndex(self.frame_model.index(row, list(self.frame.columns).index(column)))
        self.setFocus()

    def _announce_selection(self) -> None:
        if not self._quiet:
            self.rows_selected.emit(self.selected_rows())

    def _fit_columns(self, widen_only: bool) -> None:
        """Measured on a few rows; Qt's own fitting asks the model for every role of a thousand."""
        model, metrics = self.frame_model, self.fontMetrics()
        rows = range(min(model.rowCount(), max(2, min(ROWS_MEASURED, 600 // max(1, model.columnCount())))))
        for column in range(model.columnCount()):
            lines = model.headerData(column, Qt.Orientation.Horizontal).split("\n")
            name, most = max(lines, key=metrics.horizontalAdvance), WIDEST_COLUMN if lines[1:] else WIDEST_HEADING
            widest = max(map(metrics.horizontalAdvance, {model.text_at(row, column) for row in rows}), default=0)
            swatch = 24 if rows and model.index(0, column).data(Qt.ItemDataRole.DecorationRole) else 0
            width = max(widest + swatch + 22, min(metrics.horizontalAdvance(name) + 22, most))
            self.setColumnWidth(column, max(min(width, WIDEST_COLUMN), self.columnWidth(column) if widen_only else 0))
        ends_in_text = len(self.frame.columns) > 0 and self.frame.dtypes.iloc[-1].kind == "O"
        self.horizontalHeader().setStretchLastSection(ends_in_text)

    def _sort(self) -> None:
        header, frame = self.horizontalHeader(), self.frame
        column, descending = (
            header.sortIndicatorSection(),
            header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        if not 0 <= column < frame.shape[1]:
            self.frame_model.reorder(np.arange(len(frame)))
        elif len(frame) <= ROWS_SORTED_AT_ONCE:
            self.frame_model.reorder(sort_order(frame.iloc[:, column], descending))
        else:
            workspace = workspace_of(self)

            def show(order: Indices) -> None:
                if self.frame is frame and header.sortIndicatorSection() == column:
                    self.frame_model.reorder(order)

            values = frame.iloc[:, column]
            workspace.runner.submit(
                self, lambda _: sort_order(values, descending), show, workspace.report_failure, tr("Sorting")
            )

    def _as_shown(self, rows: Indices) -> pd.DataFrame:
        frame = self.frame.iloc[rows]
        return (
            frame.reset_index(names=frame.index.name or tr("Row"), allow_duplicates=True) if self._row_names else frame
        )

    def _copy(self) -> None:
        """Copy the selected rows if there are several, or else the whole table."""
        selected, workspace = self.selected_rows(), workspace_of(self)
        frame = self._as_shown(selected if len(selected) > 1 else self._order)

        def finish(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            workspace.said.emit(tr("Copied {count:,} rows", count=len(frame)))

        workspace.run(tr("Copying"), lambda _: table_text(frame), finish)

    def _export(self) -> None:
        frame = self._as_shown(self._order)
        export(
            self,
            self.accessibleName(),
            TABLE_FORMATS,
            lambda path, progress: write_table(frame, path, progress),
        )
