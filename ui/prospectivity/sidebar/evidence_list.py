"""The sidebar's list of evidence layers."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from algorithms.messages import tr
from algorithms.prospectivity.frontend import Layer
from ui.widgets.controls import action, button, column, icon_button, named, row
from ui.widgets.text import markup

ROWS_SHOWN = (1, 8)
ROW_HEIGHT = 21


class EvidenceList(QWidget):
    edited = Signal(str, object)
    """What the user did, and the new tuple of layers."""
    opened = Signal(int)

    def __init__(self, add_files: Callable[[], object], add_folder: Callable[[], object]) -> None:
        super().__init__()
        self._layers: tuple[Layer, ...] = ()
        self.entries = named(QListWidget(), tr("Evidence layers"))
        self.entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.entries.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.entries.itemChanged.connect(self._tick)
        self.entries.itemActivated.connect(self._open)
        action(self.entries, tr("Details…"), self._open, local=True)
        action(self.entries, tr("Duplicate"), self._duplicate, local=True)
        action(self.entries, tr("Put first (it sets the grid)"), self._promote, keys="Ctrl+Up", local=True)
        action(self.entries, tr("Remove layer"), self._remove, keys="Del", local=True)
        self._tools = row(
            icon_button("edit", tr("Details of the layer"), self._open, key="details of the layer"),
            icon_button("up", tr("Put the layer first; the first sets the grid"), self._promote),
            icon_button("remove", tr("Remove the layer"), self._remove),
            spacing=0,
        )
        files = named(
            button(tr("Files…"), add_files, picture="add", tip=tr("Add rasters, vectors or tables")),
            tr("Add files"),
            key="add files",
        )
        folder = named(
            button(tr("Folder…"), add_folder, tip=tr("Add every raster and vector file in a folder")),
            tr("Add a folder"),
            key="add a folder",
        )
        column(self.entries, row(files, folder, None, self._tools, spacing=4), into=self)

    def show_layers(self, layers: tuple[Layer, ...]) -> None:
        self._layers, entries = layers, self.entries
        entries.blockSignals(True)
        while entries.count() > len(layers):
            entries.takeItem(entries.count() - 1)
        for at, layer in enumerate(layers):
            item, recipe = entries.item(at) or QListWidgetItem(entries), layer.recipe
            of_classes = recipe.kind == "categorical" and (recipe.raster or recipe.attribute)
            item.setText(tr("{name} (classes)", name=layer.name) if of_classes else layer.name)
            item.setSizeHint(QSize(0, ROW_HEIGHT))
            item.setToolTip(
                markup(
                    tr("{name}, from {from_layer}", name=layer.name, from_layer=recipe.from_layer or recipe.origin.name)
                )
            )
            item.setCheckState(Qt.CheckState.Checked if layer.use else Qt.CheckState.Unchecked)
        entries.setCurrentRow(max(0, entries.currentRow()))
        entries.blockSignals(False)
        entries.setFixedHeight(min(max(len(layers), ROWS_SHOWN[0]), ROWS_SHOWN[1]) * ROW_HEIGHT + 4)
        entries.setVisible(bool(layers))
        self._tools.setVisible(bool(layers))

    def _replace(self, text: str, at: int, *layers: Layer) -> None:
        self.edited.emit(f"{text} {self._layers[at].name}", (*self._layers[:at], *layers, *self._layers[at + 1 :]))

    def _tick(self, item: QListWidgetItem) -> None:
        at, use = self.entries.row(item), item.checkState() == Qt.CheckState.Checked
        self._replace(tr("Use") if use else tr("Leave out"), at, self._layers[at].edit(use=use))

    def _open(self) -> None:
        if self._layers:
            self.opened.emit(self.entries.currentRow())

    def _remove(self) -> None:
        if self._layers:
            self._replace(tr("Remove"), self.entries.currentRow())

    def _duplicate(self) -> None:
        if self._layers:
            layer = self._layers[self.entries.currentRow()]
            self._replace(
                tr("Duplicate"), self.entries.currentRow(), layer, layer.edit(name=tr("{name} copy", name=layer.name))
            )

    def _promote(self) -> None:
        if (at := self.entries.currentRow()) > 0:
            self.entries.setCurrentRow(0)
            self.edited.emit(
                tr("Put {name} first", name=self._layers[at].name),
                (self._layers[at], *self._layers[:at], *self._layers[at + 1 :]),
            )
