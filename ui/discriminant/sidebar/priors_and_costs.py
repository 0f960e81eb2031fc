"""Typed priors and the cost matrix."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.discriminant import Cost, Prior, Study
from algorithms.discriminant.frontend import cost_matrix, read_costs
from algorithms.errors import InputError
from algorithms.messages import heading, tr
from algorithms.names import find_name
from algorithms.tables import TableSource, load_table
from ui.discriminant.figures.styles import class_swatches
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.tables.importing import import_table
from ui.widgets.controls import Option, column, menu_button, named, row
from ui.widgets.dialog import Dialog
from ui.widgets.form import LABEL_WIDTH
from ui.widgets.panels import Panel
from ui.widgets.text import Label
from ui.work.files import TABLE_FILES, ask_to_open
from ui.work.workspace import workspace_of


def _with_point(text: str) -> str:
    return text.replace(",", ".").removesuffix("%").strip()


class PriorsAndCosts(QWidget):
    edited = Signal(str, object)
    """Words for the undo list, and a function from the study to the edited study."""

    def __init__(self) -> None:
        super().__init__()
        self._classes: Sequence[str] = ()
        self._given: tuple[Cost, ...] = ()
        self.priors = FrameTable(tr("Typed priors"), cells=True)
        self.priors.edited.connect(self._set_prior)
        self.priors.hide()
        entries = [
            Option("edit", tr("Edit…"), self._edit_costs),
            Option("load a cost table", tr("Load a cost table…"), self._ask_for_costs),
            Option("make all equal", tr("Make all equal"), partial(self._set_costs, ())),
        ]
        self._costs = named(menu_button(tr("All equal"), entries), tr("Costs"), key="costs")
        label = Label(tr("Costs"), tip=tr("With costs, each sample gets the class that is cheapest on average."))
        label.setFixedWidth(LABEL_WIDTH)
        column(self.priors, row(label, (self._costs, 1), spacing=5), into=self)

    def show_classes(self, study: Study, classes: Sequence[str]) -> None:
        self._classes, self._given, settings = classes, study.classification.costs, study.classification
        self._costs.setText(tr("Cost matrix") if self._given else tr("All equal"))
        self.priors.setVisible(settings.priors == "typed")
        if settings.priors == "typed":
            typed = {find_name(prior.name, classes): prior.weight for prior in settings.typed_priors}
            weights = [typed.get(name, float("nan") if typed else 1.0) for name in classes]
            weight = ColumnStyle("g", tr("Double-click to type. The weights need not sum to 1."), editable=True)
            frame = pd.DataFrame({heading("Class"): classes, heading("Weight"): weights})
            self.priors.show_frame(
                frame, {"Class": ColumnStyle(swatches=class_swatches(classes)), heading("Weight"): weight}
            )
            self.priors.setColumnWidth(0, 175)
            self.priors.setFixedHeight((min(6, len(classes)) + 1) * self.priors.rowHeight(0) + 6)

    def _set_prior(self, position: int, _: str, text: str) -> None:
        weights = dict(zip(self._classes, self.priors.frame["Weight"].fillna(1), strict=True))
        weights[self._classes[position]] = _with_point(text)
        self.edited.emit(
            tr("Change a prior"),
            lambda study: study.edit_at(
                "classification.typed_priors", tuple(Prior(name=name, weight=w) for name, w in weights.items())
            ),
        )

    def _set_costs(self, costs: tuple[Cost, ...]) -> None:
        self.edited.emit(tr("Change Costs"), lambda study: study.edit_at("classification.costs", costs))

    def _edit_costs(self) -> None:
        CostDialog(self, self._classes, self._given, self._set_costs).open()

    def _ask_for_costs(self) -> None:
        ask_to_open(self, tr("Load a cost table"), TABLE_FILES, partial(import_table, self, accepted=self._load_costs))

    def _load_costs(self, source: TableSource) -> None:
        classes = self._classes
        workspace_of(self).run(
            tr("Reading the costs"), lambda progress: read_costs(load_table(source, progress), classes), self._set_costs
        )


class CostDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        classes: Sequence[str],
        costs: Sequence[Cost],
        accepted: Callable[[tuple[Cost, ...]], object],
    ) -> None:
        super().__init__(parent, tr("Costs"))
        self._classes, self._costs = classes, {(cost.truth, cost.answer): cost for cost in costs}
        self.grid = FrameTable(tr("Cost matrix"), row_names=True, cells=True)
        self.grid.edited.connect(self._set)
        self.fill((Panel(tr("True class down, answer across. Double-click a cell to type."), self.grid), 1))
        self.resize(min(1000, 300 + 90 * len(classes)), min(600, 190 + 24 * len(classes)))
        self.accepted.connect(lambda: accepted(tuple(self._costs.values())))
        self._show()

    def _show(self) -> None:
        matrix = cost_matrix(list(self._costs.values()), self._classes)
        frame = pd.DataFrame(matrix, pd.Index(self._classes, name=heading("True class")), list(self._classes))
        self.grid.show_frame(frame, dict.fromkeys(self._classes, ColumnStyle("g", editable=True)))
        self.problem.say("")

    def _set(self, position: int, answer: str, text: str) -> None:
        truth = self._classes[position]
        try:
            self._costs[truth, answer] = Cost(truth=truth, answer=answer, cost=0).edit(cost=_with_point(text))
        except InputError as error:
            self.problem.say(str(error))
        else:
            self._show()
