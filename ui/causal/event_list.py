"""The outcome's states, to tick those that count as the event."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from algorithms.causal import Study
from ui.text import markup

MOST_ROWS = 5


class EventList(QListWidget):
    chosen = Signal(object)
    """The ticked states."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Event")
        self.setToolTip(markup(Study.model_fields["event"].description or ""))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._states: Sequence[str] = ()
        self.itemChanged.connect(self._announce)

    def show_states(self, states: Sequence[str], ticked: Collection[str]) -> None:
        self.blockSignals(True)
        if states != self._states:
            self._states = states
            self.clear()
            self.addItems(list(states))
        for at, state in enumerate(states):
            self.item(at).setCheckState(Qt.CheckState.Checked if state in ticked else Qt.CheckState.Unchecked)
        self.blockSignals(False)
        self.setFixedHeight(max(self.sizeHintForRow(0), 0) * min(len(states), MOST_ROWS) + 4)

    def _announce(self, changed: QListWidgetItem) -> None:
        ticked = [state for at, state in enumerate(self._states) if self.item(at).checkState() == Qt.CheckState.Checked]
        if len(self._states) == 2:
            # Of two states exactly one is the event, so a click swaps them.
            at = self.row(changed)
            ticked = [self._states[at if changed.checkState() == Qt.CheckState.Checked else 1 - at]]
        self.chosen.emit(tuple(ticked))
