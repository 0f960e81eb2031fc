"""The derived variables in the sidebar."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from algorithms.discriminant import Derived, Study, with_preset
from algorithms.discriminant.frontend import PRESETS, Overview, Preset, gas_columns, match_preset
from algorithms.messages import tr
from algorithms.phrases import listed
from ui.discriminant.sidebar.formula_dialog import FormulaDialog
from ui.widgets.controls import Option, action, button, column, icon_button, menu_button, named, row
from ui.widgets.text import markup
from ui.work.workspace import workspace_of

ROWS_SHOWN = 6


class DerivedList(QWidget):
    edited = Signal(str, object)
    """Words for the undo list, and a function from the study to the edited study."""

    def __init__(self) -> None:
        super().__init__()
        self.overview: Overview | None = None
        self._derived: tuple[Derived, ...] = ()
        self.list = named(QListWidget(), tr("Derived variables"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.itemActivated.connect(self._change)
        action(self.list, tr("Change…"), self._change, local=True)
        action(self.list, tr("Remove"), self._remove, keys="Del", local=True)
        self._presets = menu_button(
            tr("Gas ratios"),
            [Option(preset, title, partial(self._add_preset, preset)) for preset, title in PRESETS.items()],
            tip=tr("Add a set of ratios, matched to your columns"),
            key="gas ratios",
        )
        remove = icon_button("remove", tr("Remove derived variable"), self._remove, key="remove derived variable")
        self._rows = row((self.list, 1), column(remove, None), spacing=2)
        self._rows.hide()
        add = button(tr("Formula…"), lambda: self._ask(len(self._derived)), picture="add", key="formula")
        column(row((add, 1), (self._presets, 1)), self._rows, into=self)

    def show_overview(self, overview: Overview) -> None:
        self.overview = overview
        self._presets.setVisible(bool(gas_columns(overview.tables["table"])))

    def show_study(self, study: Study) -> None:
        if study.variables.derived == self._derived:
            return
        self._derived = study.variables.derived
        self.list.clear()
        for each in self._derived:
            formula = tr("rolling median of {formula}", formula=each.formula) if each.background else each.formula
            text = f"{each.name} = {formula}"
            QListWidgetItem(text, self.list).setToolTip(markup(text))
        self.list.setFixedHeight(min(ROWS_SHOWN, len(self._derived)) * max(0, self.list.sizeHintForRow(0)) + 6)
        self._rows.setVisible(bool(self._derived))

    def _change(self) -> None:
        if self.list.currentRow() >= 0:
            self._ask(self.list.currentRow())

    def _ask(self, position: int) -> None:
        if self.overview:
            table, later = self.overview.derived, self._derived[position:]
            own = self.overview.tables["table"].columns
            hidden = [each.name for each in later if each.name not in own]
            usable = replace(table, frame=table.frame.drop(columns=hidden, errors="ignore"))
            FormulaDialog(
                self,
                usable,
                later[0] if later else None,
                lambda made: self._put(tr("Derive {name}", name=made.name), position, made),
            ).open()

    def _remove(self) -> None:
        if self._derived:
            position = self.list.currentRow() if self.list.currentRow() >= 0 else len(self._derived) - 1
            self._put(tr("Remove {name}", name=self._derived[position].name), position)

    def _put(self, text: str, position: int, *made: Derived) -> None:
        derived = (*self._derived[:position], *made, *self._derived[position + 1 :])
        self.edited.emit(text, lambda study: study.edit_at("variables.derived", derived))

    def _add_preset(self, preset: Preset) -> None:
        if self.overview:
            table = self.overview.tables["table"]
            self.edited.emit(
                tr("Add gas ratios"), lambda study: study.edit(variables=with_preset(study.variables, preset, table))
            )
            if (matched := match_preset(preset, table)).derived and matched.lacking:
                workspace_of(self).said.emit(
                    tr("Some ratios were left out: no column for {lacking}", lacking=listed(matched.lacking))
                )
