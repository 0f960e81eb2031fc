"""The candidates in the sidebar: which are on, why others are off, and which are forced or transformed."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from algorithms.discriminant import Result
from algorithms.discriminant.frontend import TRANSFORMS, Overview
from algorithms.messages import lines, message, tr
from ui.widgets.controls import Choice, action, button, column, named, row
from ui.widgets.text import Line, markup
from ui.widgets.theme import colours

ROWS_SHOWN = 8
WIDEST_NOTE = 135
_SHORT = {"auto": "", "none": "", "log": message("log"), "clr": message("log-ratio"), "scale": message("scaled")}


class VariableList(QWidget):
    edited = Signal(str, object)
    """Words for the undo list, and a function from the study to the edited study."""

    def __init__(self) -> None:
        super().__init__()
        self._overview: Overview | None = None
        self._bends: dict[str, float] = {}
        self.list = tree = named(QTreeWidget(columnCount=2), tr("Candidates"))
        tree.setHeaderHidden(True)
        tree.setRootIsDecorated(False)
        tree.setUniformRowHeights(True)
        tree.setStyleSheet("QTreeWidget::item { padding: 1px; }")
        tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.itemChanged.connect(self._tick)
        tree.itemSelectionChanged.connect(self._follow_selection)
        action(tree, tr("Switch on"), lambda: self._switch(self._chosen(), True), local=True)
        action(tree, tr("Switch off"), lambda: self._switch(self._chosen(), False), local=True)
        self._count = Line(role="muted")
        self._force = button(
            tr("Force in"),
            self._toggle_force,
            tip=tr("The selected variables enter first and never leave"),
            key="force in",
        )
        self._force.setCheckable(True)
        self._transform = Choice(
            tr("Transform the selected variables"), TRANSFORMS, key="transform the selected variables"
        )
        self._transform.setPlaceholderText(tr("Transform selected"))
        self._transform.chosen.connect(self._set_transform)
        everything = button(
            tr("All"), self._switch_all_on, role="link", tip=tr("Switch on every measurement"), key="all"
        )
        nothing = button(tr("None"), self._switch_all_off, role="link", tip=tr("Switch every variable off"), key="none")
        column(
            row((self._count, 1), everything, nothing),
            tree,
            row(self._force, (self._transform, 1)),
            spacing=4,
            into=self,
        )
        self._follow_selection()

    def show_overview(self, overview: Overview) -> None:
        self._overview, tree = overview, self.list
        # What cannot be a variable goes last, out of the way.
        candidates = sorted(overview.candidates, key=lambda each: (bool(each.reason), not each.numeric))
        tree.blockSignals(True)
        items = [tree.topLevelItem(at) for at in range(tree.topLevelItemCount())]
        if [item.text(0) for item in items if item] != [each.name for each in candidates]:
            tree.clear()
            items = [QTreeWidgetItem(tree, [each.name]) for each in candidates]
        notes, muted = [""], QColor(colours().muted)
        for item, each in zip(filter(None, items), candidates, strict=True):
            forced = tr("forced") if each.name in overview.study.selection.forced else ""
            notes.append(
                ", ".join(
                    filter(None, (forced, tr("log-like") if each.name in self._bends else str(_SHORT[each.transform])))
                )
                if each.used
                else str(each.reason or "")
            )
            item.setText(1, notes[-1])
            item.setForeground(1, muted)
            item.setCheckState(0, Qt.CheckState.Checked if each.used else Qt.CheckState.Unchecked)
            if item.isDisabled() == each.numeric:
                item.setDisabled(not each.numeric)
            about = (
                tr("Starts switched off: {reason}", reason=each.reason)
                if each.reason
                else self._chosen_transform(each.name)
            )
            item.setToolTip(
                0,
                markup(
                    lines(
                        each.name, about, tr("{missing:,} missing in the labelled rows", missing=each.profile.missing)
                    )
                ),
            )
        tree.blockSignals(False)
        tree.setColumnWidth(1, min(WIDEST_NOTE, max(map(self.fontMetrics().horizontalAdvance, set(notes))) + 14))
        tree.setFixedHeight(max(2, min(ROWS_SHOWN, len(items))) * max(16, tree.sizeHintForRow(0)) + 2)
        self._count.setText(
            tr(
                "{count:,} of {other_count:,} columns in use",
                count=sum(each.used for each in candidates),
                other_count=len(candidates),
            )
        )
        self._follow_selection()

    def show_result(self, result: Result) -> None:
        """Name the transforms that were chosen automatically."""
        bends = zip(result.sample.names, result.sample.encoding.bends.tolist(), strict=True)
        self._bends = {name: bend for name, bend in bends if math.isfinite(bend)}
        if self._overview:
            self.show_overview(self._overview)

    def _chosen_transform(self, name: str) -> str:
        return tr("asinh(x/{bend:g})", bend=self._bends[name]) if name in self._bends else ""

    def _chosen(self) -> list[str]:
        return [item.text(0) for item in self.list.selectedItems()]

    def _follow_selection(self) -> None:
        chosen, overview = set(self._chosen()), self._overview
        transforms = {each.transform for each in overview.candidates if each.name in chosen} if overview else set()
        self._force.setChecked(bool(overview and chosen and chosen <= set(overview.study.selection.forced)))
        self._transform.show_value(transforms.pop() if len(transforms) == 1 else None)
        for control in (self._force, self._transform):
            control.setEnabled(bool(chosen))

    def _tick(self, item: QTreeWidgetItem) -> None:
        """A tick in a selection of several rows stands for them all."""
        names = self._chosen() if item.isSelected() else [item.text(0)]
        self._switch(names, item.checkState(0) == Qt.CheckState.Checked)

    def _switch(self, names: list[str], used: bool) -> None:
        what = names[0] if len(names) == 1 else tr("variables")
        self.edited.emit(
            tr("Switch on {name}", name=what) if used else tr("Switch off {name}", name=what),
            lambda study: study.switched(names, used),
        )

    def _switch_all_on(self) -> None:
        if self._overview:
            self._switch([each.name for each in self._overview.candidates if not each.reason], True)

    def _switch_all_off(self) -> None:
        if self._overview:
            self._switch([each.name for each in self._overview.candidates if each.used], False)

    def _toggle_force(self) -> None:
        names, forced = self._chosen(), self._force.isChecked()
        self.edited.emit(tr("Force in") if forced else tr("Stop forcing"), lambda study: study.forcing(names, forced))

    def _set_transform(self) -> None:
        names, transform = self._chosen(), self._transform.value()
        self.edited.emit(tr("Transform variables"), lambda study: study.transforming(names, transform))
