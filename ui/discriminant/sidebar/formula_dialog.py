"""Writing a derived variable's formula."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from algorithms.discriminant import Derived
from algorithms.discriminant.frontend import derive
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.phrases import figure
from algorithms.tables import Table
from algorithms.tables.steps.formula_syntax import quote
from ui.widgets.controls import Choice, named
from ui.widgets.dialog import Dialog, labelled
from ui.widgets.text import Label

ROWS_TRIED = 200


class FormulaDialog(Dialog):
    def __init__(self, parent: QWidget, table: Table, given: Derived | None, accepted: Callable[[Derived], object]):
        """`table` has the columns that the formula may use."""
        super().__init__(parent, tr("Derive a variable"))
        self._table = replace(table, frame=table.frame.iloc[:: len(table) // ROWS_TRIED + 1])
        self._given = given or Derived(name=tr("Ratio"), formula="1")
        self._name = named(
            QLineEdit(given.name if given else "", placeholderText=tr("The formula itself, unless you give one")),
            tr("Name"),
            key="name",
        )
        self._formula = named(
            QLineEdit(given.formula if given else "", placeholderText="C2 / C3"), tr("Formula"), key="formula"
        )
        zero = self._given.zero_denominator
        outcomes = {
            v: tr("Gives a missing value") if v is None else tr("Gives {value:g}", value=v)
            for v in (None, 1.0, 0.0, zero)
        }
        self._zero = Choice(tr("Dividing by zero"), outcomes)
        self._zero.show_value(zero)
        columns = named(QListWidget(), tr("Columns"))
        columns.addItems(table.columns)
        columns.itemActivated.connect(self._insert)
        self._verdict = Label(role="muted", wrap=True)
        self._verdict.setMinimumHeight(3 * self.fontMetrics().height())
        hint = Label(tr("Double-click a column to insert it. Use + - * / ^, log, ln, sqrt, min, max and if."), "muted")
        self.fill(labelled(self._name, self._formula, self._zero), hint, (columns, 1), self._verdict)
        self.resize(600, 420)
        for signal in (self._name.textChanged, self._formula.textChanged, self._zero.chosen):
            signal.connect(self._try)
        self.accepted.connect(lambda: accepted(self._derived()))
        self._try()

    def _derived(self) -> Derived:
        name, formula = self._name.text().strip(), self._formula.text().strip()
        return self._given.edit(name=name or formula, formula=formula, zero_denominator=self._zero.value())

    def _try(self) -> None:
        self.go_ahead.setEnabled(False)
        if not self._formula.text().strip():
            self._verdict.setText(tr("New samples get the same variable from their own columns."))
            return
        try:
            derived = self._derived()
            if self._table.find(derived.name):
                raise InputError(
                    "There is already a column '{name}'. Give the variable another name.", name=derived.name
                )
            values = derive(derived, self._table, ROWS_TRIED)[0]
        except InputError as error:
            self._verdict.setText(str(error))
            return
        first = ", ".join(map(figure, values[np.isfinite(values)][:6]))
        self._verdict.setText(
            tr("Some of its values: {first}", first=first) if first else tr("It has no value in the rows tried.")
        )
        self.go_ahead.setEnabled(True)

    def _insert(self, item: QListWidgetItem) -> None:
        self._formula.insert(quote(item.text()))
        self._formula.setFocus()
