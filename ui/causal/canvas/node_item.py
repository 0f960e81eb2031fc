"""A node on the canvas: its name and a probability bar for each state."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from algorithms.causal.risk.frontend import probability
from algorithms.messages import tr
from algorithms.network.gates import Gate
from algorithms.network.layout import MOST_STATES_DRAWN, NODE_WIDTH, STATE_HEIGHT, TITLE_HEIGHT, node_height
from ui.causal.canvas import gate_symbols
from ui.widgets.text import LEFT, RIGHT
from ui.widgets.theme import colours, tint

HANDLE_RADIUS = 6
FOLD_RADIUS = 9
BARS_FROM_SCALE, BOXES_FROM_SCALE = 0.55, 0.1
SMALL_TYPE_FROM_SCALE, FIGURES_FROM_SCALE, NAMES_FROM_SCALE = 0.85, 0.3, 0.14
LONGEST_IN_LARGE_TYPE = 10
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Look(NamedTuple):
    chances: tuple[float, ...] | None = None
    evidence: int | None = None
    forced: bool = False
    fill: str = ""
    """The colour of the node's role, or blank."""
    solid: bool = False
    outline: str = ""
    handle: bool = False
    gate: Gate | None = None
    folded: bool | None = None
    """Whether some of its parents are hidden; None if it offers no folding."""
    comment: str = ""


def _font(pixels: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


class NodeItem(QGraphicsItem):
    def __init__(self, name: str, states: tuple[str, ...]) -> None:
        super().__init__()
        self.name, self.states, self.look = name, states, Look()
        height = node_height(len(states))
        self.box = QRectF(-NODE_WIDTH / 2, -height / 2, NODE_WIDTH, height)
        self._bounds = self.box.adjusted(-FOLD_RADIUS - 2, -2 * gate_symbols.HEIGHT - 4, HANDLE_RADIUS + 3, 4)
        self._large: tuple[QFont, str] | None = None
        self._title: tuple[QFont, str] | None = None
        self._is_brief = max(map(len, states)) <= LONGEST_IN_LARGE_TYPE
        self.setZValue(2)

    def boundingRect(self) -> QRectF:
        return self._bounds

    @property
    def handle(self) -> QPointF:
        """Where a drag starts an arc."""
        return QPointF(self.box.right(), self.box.top() + TITLE_HEIGHT / 2)

    @property
    def _fold_mark(self) -> QPointF:
        return QPointF(self.box.left(), self.box.bottom() - FOLD_RADIUS + 2)

    def is_fold_mark(self, point: QPointF) -> bool:
        return self.look.folded is not None and QLineF(point, self._fold_mark).length() <= FOLD_RADIUS

    def shape(self) -> QPainterPath:
        outline = QPainterPath()
        outline.addRect(
            self.box.adjusted(-FOLD_RADIUS if self.look.folded is not None else -4, -4, HANDLE_RADIUS + 3, 4)
        )
        return outline

    def state_rect(self, row: int) -> QRectF:
        return QRectF(
            self.box.left() + 5, self.box.top() + TITLE_HEIGHT + 2 + row * STATE_HEIGHT, NODE_WIDTH - 10, STATE_HEIGHT
        )

    def state_at(self, point: QPointF) -> int | None:
        return next(
            (state for row, state in enumerate(self._drawn_states()) if self.state_rect(row).contains(point)), None
        )

    def show_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.setZValue(2.5 if look.handle else 2)
            self.update()

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        shades, look, scale = colours(), self.look, painter.worldTransform().m11()
        if scale < BOXES_FROM_SCALE:
            # A few pixels across, and there may be thousands.
            painter.fillRect(self.box, QColor(look.outline or look.fill or shades.muted))
            return
        detailed = scale >= BARS_FROM_SCALE
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(shades.surface))
        painter.drawRoundedRect(self.box, 6, 6)
        title = QRectF(self.box.left(), self.box.top(), NODE_WIDTH, TITLE_HEIGHT) if detailed else self.box
        painter.setBrush(
            tint(look.fill or shades.muted, 255 if look.solid else 95 if look.fill or scale < NAMES_FROM_SCALE else 30)
        )
        painter.drawRoundedRect(title, 6, 6)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(
            QPen(
                QColor(look.outline or look.fill or tint(shades.muted, 140)), min(7, 2 / scale) if look.outline else 1.2
            )
        )
        painter.drawRoundedRect(self.box, 6, 6)
        painter.setPen(QColor(shades.on_accent if look.solid else shades.text))
        if detailed:
            font, name = self._title = self._title or self._fitted_title()
            painter.setFont(font)
            painter.drawText(title.adjusted(7, 0, -3, 0), LEFT, name)
            self._paint_states(painter, 14 if scale < SMALL_TYPE_FROM_SCALE and self._is_brief else 12)
        elif scale >= NAMES_FROM_SCALE:
            font, name = self._large = self._large or self._large_name()
            font.setUnderline(look.evidence is not None)
            painter.setFont(font)
            painter.drawText(self.box.adjusted(4, 0, -4, 0), _WRAPPED, name)
            if look.gate and look.chances and scale >= FIGURES_FROM_SCALE:
                painter.setPen(QColor(shades.muted))
                painter.setFont(_font(21))
                above = QRectF(self.box.left(), self.box.top() - 28, NODE_WIDTH - 2, 26)
                painter.drawText(above, RIGHT, probability(look.chances[-look.gate.on_last]))
        if look.gate and scale >= NAMES_FROM_SCALE:
            # Above the box, where it takes nothing from the name, and large enough to see from afar.
            size = 1.1 if detailed else 1.7
            painter.save()
            painter.translate(self.box.left() + 8, self.box.top() - size * gate_symbols.HEIGHT - 3)
            painter.scale(size, size)
            gate_symbols.paint_gate(painter, QPointF(), look.gate, QColor(shades.text))
            painter.restore()
        if look.folded or (look.folded is not None and look.handle):
            painter.setPen(QPen(QColor(shades.accent), 2))
            painter.setBrush(QColor(shades.surface))
            painter.drawEllipse(self._fold_mark, FOLD_RADIUS, FOLD_RADIUS)
            for arm in (QPointF(5, 0), QPointF(0, 5))[: 2 if look.folded else 1]:
                painter.drawLine(self._fold_mark - arm, self._fold_mark + arm)
        if look.handle:
            painter.setPen(QPen(QColor(shades.surface), 1.5))
            painter.setBrush(QColor(shades.accent))
            painter.drawEllipse(self.handle, HANDLE_RADIUS, HANDLE_RADIUS)

    def _drawn_states(self) -> list[int]:
        """Of too many states, the most probable; a last row says how many are left."""
        states, chances = list(range(len(self.states))), self.look.chances
        if len(states) <= MOST_STATES_DRAWN:
            return states
        return sorted(sorted(states, key=lambda state: -chances[state] if chances else 0)[: MOST_STATES_DRAWN - 1])

    def _paint_states(self, painter: QPainter, pixels: int) -> None:
        shades, look, drawn = colours(), self.look, self._drawn_states()
        for row, state in enumerate(drawn):
            area, is_set = self.state_rect(row), state == look.evidence
            figure = ""
            if is_set:
                figure = tr("forced") if look.forced else tr("observed")
            if look.chances:
                chance = look.chances[state]
                colour = tint(shades.good if look.forced else shades.accent, 130 if is_set else 55)
                painter.fillRect(QRectF(area.left(), area.top() + 1, area.width() * chance, STATE_HEIGHT - 2), colour)
                figure = figure or probability(chance)
            painter.setFont(_font(12, bold=True) if is_set else _font(pixels))
            metrics, words = painter.fontMetrics(), area.adjusted(3, 0, -2, 0)
            room = int(words.width()) - metrics.horizontalAdvance(figure) - 5
            painter.setPen(QColor(shades.text))
            painter.drawText(words, LEFT, metrics.elidedText(self.states[state], Qt.TextElideMode.ElideMiddle, room))
            painter.drawText(words, RIGHT, figure)
        if left := len(self.states) - len(drawn):
            painter.setPen(QColor(shades.muted))
            painter.drawText(self.state_rect(len(drawn)).adjusted(3, 0, 0, 0), LEFT, tr("and {left:,} more", left=left))

    def _fitted_title(self) -> tuple[QFont, str]:
        for pixels in (15, 14, 13, 12):
            metrics = QFontMetrics(font := _font(pixels, bold=True))
            if metrics.horizontalAdvance(self.name) <= NODE_WIDTH - 12:
                break
        return font, metrics.elidedText(self.name, Qt.TextElideMode.ElideMiddle, NODE_WIDTH - 12)

    def _large_name(self) -> tuple[QFont, str]:
        """Zoomed out, the name alone fills the box."""
        area, name = self.box.adjusted(4, 0, -4, 0).toRect(), self.name.replace("_", "_\u200b")
        for pixels in (28, 24, 21, 18):
            metrics = QFontMetrics(font := _font(pixels))
            if area.contains(metrics.boundingRect(area, _WRAPPED, name)):
                return font, name
        return font, metrics.elidedText(self.name, Qt.TextElideMode.ElideMiddle, area.width())
