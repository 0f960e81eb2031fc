"""The columns in bands of time, to be dragged into order and confirmed."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem

from algorithms.causal import Study
from algorithms.causal.frontend import TIERS, CodedColumn, Inputs, tier_name
from algorithms.causal.variable_edits import confirm_order, place_in_time
from algorithms.messages import message, plural, tr
from algorithms.phrases import listed
from ui.widgets.controls import button, column, named, row
from ui.widgets.panels import Panel
from ui.widgets.text import Label, markup
from ui.widgets.theme import colours
from ui.widgets.view import View

TIER_TIPS = (
    message("It may be a cause or an effect of anything but a fixed trait."),
    message("Settled long before, such as age or sex."),
    message("The setting, such as weather or shift."),
    message("What people did, such as wearing a belt."),
    message("How it happened, such as the speed at impact."),
    message("Recorded afterwards, such as days lost. Never a cause."),
)
TEXT_MARGINS = 10
_NAME = Qt.ItemDataRole.UserRole


class Band(QListWidget):
    dropped = Signal(object, QPoint)
    """The selected columns, and where on the screen they were let go."""
    sent = Signal(object, int)
    """The selected columns, and the place of the band whose number was pressed."""

    def __init__(self) -> None:
        super().__init__()
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setMinimumWidth(60)
        self.setSpacing(2)
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._pressed_at: QPoint | None = None
        self._dragging = False

    @property
    def names(self) -> list[str]:
        return [self.item(at).data(_NAME) for at in range(self.count())]

    def show_columns(self, columns: Sequence[CodedColumn]) -> None:
        scrolled = self.verticalScrollBar().value()
        self.clear()
        for it in columns:
            # A long name may break after an underscore.
            name = it.name.replace("_", "_\u200b")
            item = QListWidgetItem(name)
            item.setData(_NAME, it.name)
            if it.variable.tier is None and it.proposal.reason:
                item.setText(f"{name}\n  {it.proposal.reason}")
                item.setForeground(QColor(colours().accent))
            elif it.tier not in TIERS:
                item.setText(f"{name}\n  {tier_name(it.tier)}")
            item.setToolTip(markup(item.text()))
            self.addItem(item)
        self._measure()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()
        super().resizeEvent(event)

    def _measure(self) -> None:
        """Qt measures wrapped text at another width than it paints it, and so drops lines."""
        width = self.viewport().width() - 2 * self.spacing()
        room = QRect(0, 0, width - TEXT_MARGINS, 0)
        for item in map(self.item, range(self.count())):
            text = self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, item.text())
            item.setSizeHint(QSize(width, text.height() + 4))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        place = event.position().toPoint()
        self._pressed_at = place if event.button() == Qt.MouseButton.LeftButton and self.itemAt(place) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            super().mouseMoveEvent(event)
        elif (event.position().toPoint() - self._pressed_at).manhattanLength() > QApplication.startDragDistance():
            self._dragging = True
            self.viewport().setCursor(Qt.CursorShape.DragMoveCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._dragging, self._pressed_at = self._dragging, False, None
        self.viewport().unsetCursor()
        if dragged:
            self.dropped.emit(self._selected(), self.viewport().mapToGlobal(event.position().toPoint()))
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal() and int(event.text()) < len(TIERS):
            self.sent.emit(self._selected(), int(event.text()))
        else:
            super().keyPressEvent(event)

    def _selected(self) -> list[str]:
        return [item.data(_NAME) for item in self.selectedItems()]


class TimeView(View[Inputs]):
    edited = Signal(str, object)
    """What the user did, and a function from the study to the next."""

    def build(self) -> None:
        self.bands = {tier: named(Band(), name, key=f"band {tier}") for tier, name in TIERS.items()}
        self._panels = [
            Panel(name, band, tip=tip)
            for name, band, tip in zip(TIERS.values(), self.bands.values(), TIER_TIPS, strict=True)
        ]
        self._status = Label(wrap=True)
        self._confirm = button(tr("Confirm the order"), self._confirm_order, role="primary", key="confirm order")
        how = Label(
            tr(
                "Drag columns between the bands, earliest on the left. Or select them and press 1 to 5, or 0 to "
                "unplace."
            ),
            "muted",
            wrap=True,
        )
        heading = row((column(self._status, how, spacing=0), 1), self._confirm)
        column(heading, (row(*((panel, 1) for panel in self._panels)), 1), into=self)
        for band in self.bands.values():
            band.dropped.connect(partial(self._drop, band))
            band.sent.connect(lambda names, place: self._place(names, list(TIERS)[place]))

    def draw(self, subject: Inputs) -> None:
        columns = [it for it in subject.columns.values() if it.used and it.name != subject.study.outcome]
        for tier, band in self.bands.items():
            band.show_columns([it for it in columns if _band_of(it) == tier])
        proposed = sum(it.variable.tier is None and it.proposal.tier is not None for it in columns)
        unplaced = self.bands[None].count()
        self._confirm.setEnabled(proposed > 0)
        if proposed:
            self._status.say(
                plural(
                    "{count} place is proposed, in colour with its reason. Check it and confirm.",
                    "{count:,} places are proposed, in colour with their reasons. Check them and confirm.",
                    proposed,
                )
            )
        elif unplaced:
            self._status.say(
                plural(
                    "{count} column is not placed, so it is not called a cause.",
                    "{count:,} columns are not placed, so they are not called causes.",
                    unplaced,
                )
            )
        else:
            self._status.say(tr("Every column is placed in time."))

    def _drop(self, source: Band, names: list[str], point: QPoint) -> None:
        for (tier, band), panel in zip(self.bands.items(), self._panels, strict=True):
            if band is not source and panel.rect().contains(panel.mapFromGlobal(point)):
                self._place(names, tier)

    def _place(self, names: list[str], tier: int | None) -> None:
        if names:
            text = tr("Place in time: {tier}", tier=tier_name(tier))
            self._request(f"{text}: {listed(names, 2)}", partial(place_in_time, names=names, tier=tier))

    def _confirm_order(self) -> None:
        if self.subject:
            self._request(tr("Confirm the order"), partial(confirm_order, columns=self.subject.columns))

    def _request(self, text: str, change: Callable[[Study], Study]) -> None:
        self.edited.emit(text, change)


def _band_of(column: CodedColumn) -> int | None:
    """The command line can make more tiers than there are bands; those stand in the last before the event."""
    tier = column.proposal.tier if column.tier is None else column.tier
    return tier if tier in TIERS else list(TIERS)[-2]
