"""Named scenarios side by side, and the barriers that are worth their cost."""

import math
from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from algorithms.causal import Result
from algorithms.causal.risk.frontend import Assessment, Change, Scenario, amount, change_text, frames, probability_in
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.network.graph import Network
from algorithms.settings import labels_of
from ui.causal.risk.bars import ScenarioBars
from ui.causal.risk.measure_views import RiskView
from ui.causal.risk.styles import STYLES
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, button, icon_button, named, row
from ui.widgets.dialog import Dialog, labelled
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Label


class ScenariosView(RiskView):
    def build(self) -> None:
        self.table, self.bars, self.barriers = FrameTable(tr("Scenarios")), ScenarioBars(), FrameTable(tr("Barriers"))
        add = button(tr("Add scenario…"), lambda: self._ask(None), picture="add", key="add scenario")
        self._edit = button(tr("Edit…"), lambda: self._ask(self._chosen()), picture="edit", key="edit scenario")
        self._remove = button(tr("Remove"), self._remove_chosen, picture="remove", key="remove scenario")
        self.table.rows_selected.connect(self._enable)
        self._plan = Label(role="muted", wrap=True)
        lower = beside(
            (Panel(tr("Side by side"), self.bars), 1), (Panel(tr("Barriers"), self.barriers, below=[self._plan]), 1)
        )
        self.fill(
            row(add, self._edit, self._remove, None), (above((Panel(tr("Scenarios"), self.table), 1), (lower, 1)), 1)
        )

    def draw_risk(self, result: Result, risk: Assessment) -> None:
        self.table.show_frame(frames.scenario_frame(risk), STYLES)
        self.bars.show_risk(risk)
        self.barriers.show_frame(frames.barrier_frame(risk), STYLES)
        self._plan.setText(plan_text(risk))
        self._enable()

    def _chosen(self) -> int | None:
        return next((int(position) - 1 for position in self.table.selected_rows() if position), None)

    def _enable(self) -> None:
        for control in (self._edit, self._remove):
            control.setEnabled(self._chosen() is not None)

    def _ask(self, at: int | None) -> None:
        if self.subject:
            scenarios = self.subject.study.risk.scenarios
            fresh = Scenario(name=tr("Scenario {number}", number=len(scenarios) + 1))
            place = len(scenarios) if at is None else at
            ScenarioDialog(
                self,
                self.subject.network,
                fresh if at is None else scenarios[at],
                lambda made: self._put(tr("Change a scenario"), place, made),
            ).open()

    def _remove_chosen(self) -> None:
        if (at := self._chosen()) is not None:
            self._put(tr("Remove a scenario"), at)

    def _put(self, text: str, at: int, *made: Scenario) -> None:
        self.request(
            text,
            lambda study, _: study.edit_at(
                "risk.scenarios", (*study.risk.scenarios[:at], *made, *study.risk.scenarios[at + 1 :])
            ),
        )


def plan_text(risk: Assessment) -> str:
    if risk.plan is None or math.isnan(risk.loss):
        return tr("Under Probabilities, give consequences their losses and barriers their costs.")
    if not risk.plan.chosen:
        return tr("No barrier within the budget saves more than it costs.")
    return tr(
        "The best set costs {cost}, and lowers the expected loss from {before} to {after}.",
        cost=amount(risk.plan.cost),
        before=amount(risk.loss),
        after=amount(risk.plan.loss),
    )


class ScenarioDialog(Dialog):
    def __init__(
        self, parent: QWidget, network: Network, scenario: Scenario, accepted: Callable[[Scenario], object]
    ) -> None:
        super().__init__(parent, tr("Scenario"), tr("OK"))
        self._network, self._changes, self._accepted = network, list(scenario.changes), accepted
        self._name, self._list = (
            named(QLineEdit(scenario.name), tr("Name"), key="name"),
            named(QListWidget(), tr("Changes")),
        )
        self._node, self._state = (
            Choice(tr("Node"), network.names, width=18, key="node"),
            Choice(tr("State"), key="state"),
        )
        self._kind = Choice(tr("Change"), labels_of(Change.model_fields["kind"]), width=22, key="kind")
        self._value = named(QLineEdit(), tr("Value"), key="value")
        self._value.setFixedWidth(70)
        self._touched = not self._changes
        for choice in (self._node, self._state, self._kind):
            choice.chosen.connect(self._follow)
        self._value.textEdited.connect(self._follow)
        add = button(tr("Add"), self._add, key="add change")
        remove = icon_button("remove", tr("Remove the chosen change"), self._remove)
        self.fill(
            labelled(self._name),
            row((self._node, 1), self._state, self._kind, self._value, add),
            (row((self._list, 1), remove), 1),
        )
        self._list.setMaximumHeight(120)
        self._show()

    def confirm(self) -> None:
        """A change that was filled in but not added counts too."""
        if not self._touched or self._add():
            self._accepted(Scenario(name=self._name.text().strip() or tr("Scenario"), changes=self._changes))
            self.accept()

    def _follow(self) -> None:
        self._touched = True
        self._show()

    def _show(self) -> None:
        self._state.offer(self._network.states[self._network.numbers[self._node.value()]])
        self._value.setEnabled(self._kind.value() not in ("observed", "forced"))
        self._list.clear()
        self._list.addItems(list(map(change_text, self._changes)))

    def _add(self) -> bool:
        try:
            change = Change(node=self._node.value(), state=self._state.value(), kind=self._kind.value())
            if self._value.isEnabled():
                text = self._value.text()
                change = change.edit(
                    value=text.replace(",", ".") if change.kind == "likelihood" else probability_in(text)
                )
        except InputError as error:
            self.problem.say(str(error))
            return False
        self.problem.say("")
        self._changes.append(change)
        self._touched = False
        self._show()
        return True

    def _remove(self) -> None:
        if self._list.currentRow() >= 0:
            del self._changes[self._list.currentRow()]
            self._show()
