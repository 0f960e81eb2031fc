"""Runs, criteria and best subsets side by side."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from algorithms.discriminant import Result, Study, compare_criteria, compare_rules, compare_runs, compare_subsets
from algorithms.discriminant.frontend import CRITERIA, MOST_CANDIDATES, RULE_NAMES, Pin
from algorithms.messages import message, tr
from algorithms.progress import Progress
from ui.discriminant.figures.styles import STYLES
from ui.discriminant.views.result_view import ResultView
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle
from ui.widgets.controls import button, column
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Label

Comparison = Callable[[Study, Progress], pd.DataFrame]
SPARE = ("Uses", "Leave-one-out", "Log loss", "Balanced", "Training", "From", "To")
COMPARISON_STYLES = {
    **STYLES,
    "Variables": ColumnStyle(".0f", message("How many variables the model uses.")),
    "Tolerance": ColumnStyle(
        ".2g", message("The lowest in the subset. Near 0, it leans on a tiny difference between variables.")
    ),
}


class CompareView(ResultView):
    def build(self) -> None:
        self.runs, self.criteria = FittedTable(tr("Runs"), spare=SPARE), FittedTable(tr("Criteria"), spare=SPARE)
        self.subsets, self.rules = FittedTable(tr("Best subsets"), spare=["Tolerance"]), FittedTable(tr("Rules"))
        self._use_rule = button(tr("Use this rule"), self._adopt_rule, key="use this rule")
        self.runs.edited.connect(self._rename)
        self._restore = button(
            tr("Restore"), self._restore_pin, tip=tr("Go back to the chosen pinned run's settings"), key="restore"
        )
        self._unpin = button(tr("Unpin"), self._remove_pin)
        self._use_criterion = button(tr("Use this criterion"), self._adopt_criterion, key="use this criterion")
        self._use_subset = button(
            tr("Use this size"),
            self._adopt_subset,
            tip=tr("Every fold then finds its own best subset"),
            key="use this size",
        )
        pin = button(
            tr("Pin this run"),
            self._add_pin,
            picture="pin",
            tip=tr("Keep the present settings as a row here"),
            key="pin this run",
        )
        self._work: list[tuple[FittedTable, Comparison, Label]] = []
        panels = []
        exact = tr(
            "The lowest lambda of every size, by exact search of up to {most_candidates} candidates",
            most_candidates=MOST_CANDIDATES,
        )
        for title, table, compare, controls, tip in (
            (
                tr("Runs"),
                self.runs,
                compare_runs,
                (self._restore, self._unpin, pin),
                tr("Double-click a pin to rename it"),
            ),
            (tr("Criteria"), self.criteria, compare_criteria, (self._use_criterion,), tr("Each in one stage")),
            (tr("Best subsets"), self.subsets, compare_subsets, (self._use_subset,), exact),
            (
                tr("Rules"),
                self.rules,
                compare_rules,
                (self._use_rule,),
                tr("The forest, on the same folds, shows what a rule that can be written down costs"),
            ),
        ):
            self._work.append((table, compare, status := Label(role="muted", wrap=True)))
            panels.append(Panel(title, table, table.more, *controls, tip=tip, below=[status]))
            table.rows_selected.connect(self._enable)
        column(
            above((beside((panels[0], 1), (panels[3], 1)), 1), (beside((panels[1], 1), (panels[2], 1)), 1)), into=self
        )

    def draw(self, subject: Result) -> None:
        self._study = subject.study
        for table, _, status in self._work:
            table.setEnabled(False)
            table.clearSelection()
            status.say(tr("Working…"))
        self._enable()
        self._fill(0)

    def _fill(self, position: int) -> None:
        """One table after another, so that the window keeps its share of the interpreter."""
        if position == len(self._work):
            return
        table, compare, status = self._work[position]

        def show(frame: pd.DataFrame) -> None:
            table.show_frame(frame, {**COMPARISON_STYLES, "Run": ColumnStyle(editable=True)})
            status.say("")
            self._fill(position + 1)

        def refuse(text: str) -> None:
            for later, _, label in self._work[position:]:
                later.show_frame(pd.DataFrame())
                label.say(text)

        self.request(table, partial(compare, self._study), show, refuse)

    def _pin_at(self, position: int) -> Pin | None:
        first = len(self.runs.frame) - len(self._study.pins)
        return self._study.pins[position - first] if position >= first and self.runs.isEnabled() else None

    def _chosen_pin(self) -> Pin | None:
        return next(map(self._pin_at, self.runs.selected_rows()), None)

    def _enable(self) -> None:
        for control in (self._restore, self._unpin):
            control.setEnabled(self._chosen_pin() is not None)
        self._use_criterion.setEnabled(len(self.criteria.selected_rows()) == 1)
        self._use_subset.setEnabled(len(self.subsets.selected_rows()) == 1)
        self._use_rule.setEnabled(self._chosen_rule() is not None)

    def _chosen_rule(self) -> str | None:
        return next((list(RULE_NAMES)[at] for at in self.rules.selected_rows() if at < len(RULE_NAMES)), None)

    def _adopt_rule(self) -> None:
        if rule := self._chosen_rule():
            self.edited.emit(tr("Change Rule"), lambda study: study.edit_at("classification.rule", rule))

    def _add_pin(self) -> None:
        def pin(study: Study) -> Study:
            taken = {each.name for each in study.pins}
            about = CRITERIA[study.selection.criterion]
            if study.staging.tree:
                about = message("{criterion}, staged", criterion=about)
            starts = (tr("Pin {number}:", number=number) for number in range(1, len(taken) + 2))
            start = next(start for start in starts if not any(name.startswith(start) for name in taken))
            return study.pinned(f"{start} {about}")

        self.edited.emit(tr("Pin this run"), pin)

    def _restore_pin(self) -> None:
        if pin := self._chosen_pin():
            self.edited.emit(tr("Restore {name}", name=pin.name), lambda study: study.restored(pin))

    def _remove_pin(self) -> None:
        if pin := self._chosen_pin():
            self.edited.emit(tr("Unpin"), lambda study: study.edit(pins=tuple(p for p in study.pins if p != pin)))

    def _rename(self, position: int, _: str, name: str) -> None:
        if pin := self._pin_at(position):
            self.edited.emit(
                tr("Rename a pinned run"),
                lambda study: study.edit(pins=tuple(p.edit(name=name) if p == pin else p for p in study.pins)),
            )

    def _adopt_criterion(self) -> None:
        for position in self.criteria.selected_rows()[:1]:
            self._select(tr("Change Criterion"), criterion=list(CRITERIA)[position], subset_size=None)

    def _adopt_subset(self) -> None:
        for position in self.subsets.selected_rows()[:1]:
            self._select(tr("Use the best subset"), subset_size=int(self.subsets.frame["Size"].iloc[position]))

    def _select(self, text: str, **values: object) -> None:
        self.edited.emit(text, lambda study: study.edit(selection=study.selection.edit(last_step=None, **values)))
