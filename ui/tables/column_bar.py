"""What Footwall takes one column to be, and the controls that change it."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.messages import tr
from algorithms.phrases import figure
from algorithms.tables import Declare, Table
from algorithms.tables.options import ROLE_NAMES
from algorithms.tables.units import SYMBOLS
from ui.widgets.controls import Choice, row
from ui.widgets.text import Label, Line


class ColumnBar(QWidget):
    declared = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self._column = Choice(tr("Column"), width=12, key="column")
        self._role = Choice(tr("Role"), {role: str(name) for role, name in ROLE_NAMES.items()}, width=11, key="role")
        self._unit, self._gaps = Choice(tr("Unit"), width=6, key="unit"), Choice(tr("Gaps"), width=13, key="gaps")
        self._limit = Line(role="muted")
        self._column.chosen.connect(self.show_column)
        self._role.chosen.connect(lambda role: self._declare(role=role))
        self._unit.chosen.connect(lambda unit: self._declare(unit=unit))
        self._gaps.chosen.connect(lambda blanks: self._declare(blanks=blanks) if blanks else None)
        choices = (self._column, self._role, self._unit, self._gaps)
        captioned = (part for choice in choices for part in (Label(choice.accessibleName(), "muted"), choice))
        row(*captioned, (self._limit, 1), into=self)

    def show_table(self, table: Table) -> None:
        self._table = table
        self._column.offer(table.columns)
        self.show_column(self._column.value())

    def show_column(self, name: str) -> None:
        if (table := self._table) is None or name not in table.columns:
            return
        unit, limit, numeric = table.units.get(name, ""), table.limits.get(name), table.is_numeric(name)
        self._column.show_value(name)
        self._role.show_value(table.role(name))
        self._unit.offer({"": tr("none"), **{symbol: symbol for symbol in (*SYMBOLS, unit) if symbol}})
        self._unit.show_value(unit)
        self._unit.setEnabled(numeric)
        self._gaps.offer(
            {None: tr("{count:,} missing", count=table.gaps[name]), "below-detection": tr("below detection")}
        )
        self._gaps.show_value(None)
        self._gaps.setEnabled(numeric and table.gaps[name] > 0)
        self._limit.setText(tr("Detection limit {limit} {unit}", limit=figure(limit), unit=unit) if limit else "")

    def _declare(self, **facts: Any) -> None:
        self.declared.emit(Declare(column=self._column.value(), **facts))
