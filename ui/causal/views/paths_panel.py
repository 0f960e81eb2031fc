"""A factor's paths to the outcome, listed as far as the user scrolls."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.causal import Result
from algorithms.causal.frontend import path_frame
from algorithms.messages import plural, tr
from algorithms.network.graph import Network
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle
from ui.widgets.controls import column
from ui.widgets.panels import Panel

PATHS_AT_ONCE = 50
MOST_LISTED = 5_000


class PathsPanel(QWidget):
    chosen = Signal(object)
    """The names along the selected path; empty for none."""

    def __init__(self) -> None:
        super().__init__()
        self.table = FittedTable(tr("Paths"))
        self.table.horizontalHeader().hide()
        self.panel = Panel(
            tr("Paths"),
            self.table,
            self.table.more,
            tip=tr("Every route from the chosen factor to the outcome, shortest first."),
        )
        column(self.panel, into=self)
        self._shown: tuple[Network, int, int] | None = None
        self._paths: list[tuple[int, ...]] = []
        self.table.rows_selected.connect(self._announce)
        self.table.verticalScrollBar().valueChanged.connect(self._extend)

    def show_factor(self, result: Result, name: str) -> None:
        self.setVisible(bool(name))
        if not name or result.ranking is None or result.outcome is None:
            self._shown = None
            self.chosen.emit(())
            return
        factor = result.ranking.factor(name)
        self.panel.title.setText(
            plural("{count} path from {name}", "{count:,} paths from {name}", factor.paths, name=name)
        )
        if (wanted := (result.network, factor.node, result.outcome)) != self._shown:
            self._shown = wanted
            self._list(PATHS_AT_ONCE)
            self.chosen.emit(())

    def _list(self, count: int) -> None:
        if self._shown:
            frame, self._paths = path_frame(*self._shown, count)
            self.table.show_frame(frame, {"Path": ColumnStyle(_inner_part)})

    def _extend(self, scrolled: int) -> None:
        listed = len(self._paths)
        if (
            scrolled
            and scrolled == self.table.verticalScrollBar().maximum()
            and listed % PATHS_AT_ONCE == 0
            and listed < MOST_LISTED
        ):
            self._list(listed + PATHS_AT_ONCE)

    def _announce(self, rows: list[int]) -> None:
        if self._shown:
            self.chosen.emit(tuple(self._shown[0].names[node] for node in self._paths[rows[0]]) if len(rows) else ())


def _inner_part(path: str) -> str:
    """All paths share their two ends, which the narrow panel has no room to repeat."""
    inner = path.split(" → ")[1:-1]
    return tr("via {nodes}", nodes=" → ".join(inner)) if inner else tr("directly")
