"""The tree of stages and their classes."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QTreeWidget, QTreeWidgetItem

from algorithms.discriminant import Stage
from algorithms.discriminant.frontend import Path, stage_name, stages_of
from algorithms.messages import tr
from ui.discriminant.figures.palette import hues
from ui.widgets.text import markup
from ui.widgets.theme import class_colour


class StageTree(QTreeWidget):
    dropped = Signal(object, object)
    """The classes that were dragged, and the stage's path or the class's name that they were dropped on."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Tree of stages"))
        self.setHeaderHidden(True)
        self.setItemsExpandable(False)
        self.setRootIsDecorated(False)
        self.setStyleSheet("QTreeWidget { border: none; } QTreeWidget::item { padding: 2px; }")
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        self._entries: list[tuple[QTreeWidgetItem, Path, tuple[str, ...]]] = []

    def show_tree(self, tree: Stage, classes: Sequence[str]) -> None:
        current, parents = self.path, {}
        self.blockSignals(True)
        self._entries = []
        self.clear()
        bold = self.font()
        bold.setBold(True)
        for path, stage in stages_of(tree):
            item = parents[path] = QTreeWidgetItem([stage_name(path)])
            parents[path[:-1]].addChild(item) if path else self.addTopLevelItem(item)
            item.setFont(0, bold)
            self._entries.append((item, path, stage.members))
            for name in sorted(stage.classes, key=classes.index):
                leaf = QTreeWidgetItem(item, [name])
                leaf.setData(0, Qt.ItemDataRole.DecorationRole, class_colour(hues(classes)[classes.index(name)]))
                leaf.setToolTip(0, markup(name))
                self._entries.append((leaf, path, (name,)))
        self.expandAll()
        self.setCurrentItem(parents.get(current, parents[()]))
        self.blockSignals(False)

    @property
    def path(self) -> Path:
        """The current stage, or the one that names the current class."""
        return next((path for item, path, _ in self._entries if item is self.currentItem()), ())

    @property
    def chosen_classes(self) -> list[str]:
        return list(dict.fromkeys(name for item, _, names in self._entries if item.isSelected() for name in names))

    def dropEvent(self, event: QDropEvent) -> None:
        target = self.itemAt(event.position().toPoint())
        path, names = next(((path, names) for item, path, names in self._entries if item is target), ((), ()))
        # The tree is redrawn from the study, so Qt must not move the items itself.
        event.ignore()
        if event.source() is self:
            self.dropped.emit(self.chosen_classes, names[0] if len(names) == 1 else path)
