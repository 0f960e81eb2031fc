"""Merging classes into a tree of stages, each with its own variables and criterion."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from algorithms.discriminant import Result, Stage, propose_tree
from algorithms.discriminant.frontend import (
    CRITERIA,
    Path,
    dissolved,
    edited,
    fitted_to,
    merged,
    moved,
    restaged,
    stage_code,
    stage_name,
    stage_table,
    stages_of,
)
from algorithms.messages import Text, heading, message, tr
from ui.discriminant.figures.stage_tree import StageTree
from ui.discriminant.figures.styles import STYLES
from ui.discriminant.views.result_view import ResultView
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, button, column, row
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Label
from ui.work.workspace import workspace_of

_VARIABLE_STYLES = {
    **STYLES,
    "May use": ColumnStyle(tip=message("Whether this stage may select the variable."), editable=True),
    "F": ColumnStyle(tip=message("F to remove for a variable in this stage's model, and F to enter for the others.")),
}


class StagesView(ResultView):
    def build(self) -> None:
        self.tree = StageTree()
        self.tree.itemSelectionChanged.connect(self._show_stage)
        self.tree.dropped.connect(self._drop)
        self._propose = button(
            tr("Propose stages"),
            self._ask_for_tree,
            tip=tr("Merge the classes that lie closest together"),
            key="propose stages",
        )
        self._flatten = button(tr("One stage"), lambda: self._change(tr("Use one stage"), lambda _: Stage()))
        self._merge = button(
            tr("Merge"),
            self._merge_chosen,
            tip=tr("Treat the chosen classes as one, then split them later"),
            key="merge",
        )
        self._dissolve = button(tr("Unmerge"), self._dissolve_chosen, tip=tr("Give up the chosen stage"), key="unmerge")
        self._move = Choice(tr("Move to"), key="move to")
        self._move.setPlaceholderText(tr("Move to"))
        self._move.chosen.connect(lambda path: self._drop(self.tree.chosen_classes, path))
        criteria: dict[str | None, Text] = {None: tr("The study's criterion")}
        criteria.update(CRITERIA.items())
        self._criterion = Choice(tr("This stage's criterion"), criteria, width=17, key="this stages criterion")
        self._criterion.chosen.connect(lambda value: self._set(tr("Change a stage's criterion"), criterion=value))
        self.stages, self.variables = (
            FittedTable(tr("Stages"), spare=["Lambda"]),
            FrameTable(tr("This stage's variables")),
        )
        self.variables.edited.connect(self._allow)
        hint = tr(
            "Tell the easy groups apart first, then the hard ones with other variables. Ctrl+click classes and merge "
            "them, or drag a class onto another class or a stage."
        )
        editor = column(
            row((self._propose, 1), (self._flatten, 1)),
            (self.tree, 1),
            row(self._merge, self._dissolve, (self._move, 1)),
            Label(hint, "muted", wrap=True),
        )
        self._own = Panel(tr("Variables"), self.variables, self._criterion)
        right = above((Panel(tr("How each stage does"), self.stages, self.stages.more), 2), (self._own, 4))
        column(beside((Panel(tr("Tree"), editor), 2), (right, 5)), into=self)

    def draw(self, subject: Result) -> None:
        self._result, self._classes = subject, subject.sample.classes
        self._stages = dict(stages_of(fitted_to(subject.study.staging.tree, self._classes)))
        self.tree.show_tree(self._stages[()], self._classes)
        self.stages.show_frame(stage_table(subject), STYLES)
        self._propose.setEnabled(len(self._classes) > 2)
        self._flatten.setEnabled(len(self._stages) > 1)
        self._show_stage()

    def _show_stage(self) -> None:
        path, chosen, staged = self.tree.path, self.tree.chosen_classes, len(self._stages) > 1
        node = next(node for node in self._result.model.nodes if node.path == path)
        some = 0 < len(chosen) < len(self._classes)
        self._merge.setEnabled(
            some and all(set(chosen) != set(s.members) for s in self._stages.values()) and len(chosen) > 1
        )
        self._dissolve.setEnabled(bool(path))
        self._move.offer({path: stage_name(path) for path in self._stages})
        self._move.setCurrentIndex(-1)
        self._move.setEnabled(staged and some)
        self._criterion.show_value(self._stages[path].criterion)
        self._criterion.setVisible(staged)
        self._own.title.setText(tr("Variables of stage {code}", code=stage_code(path)))
        step = node.steps[node.adopted]
        columns = {heading("Variable"): self._result.sample.names, heading("In model"): step.signs < 0, "F": step.f}
        self.variables.show_frame(
            pd.DataFrame(({heading("May use"): node.allowed} if staged else {}) | columns), _VARIABLE_STYLES
        )

    def _change(self, text: str, change: Callable[[Stage], Stage]) -> None:
        classes = self._classes
        self.edited.emit(text, lambda study: restaged(study, classes, change))

    def _set(self, text: str, **values: Any) -> None:
        path = self.tree.path
        self._change(text, lambda tree: edited(tree, path, lambda stage: stage.edit(**values)))

    def _allow(self, position: int, _: str, allowed: bool) -> None:
        name, path = self._result.sample.names[position], self.tree.path

        def allow(stage: Stage) -> Stage:
            return stage.edit(off=(*(other for other in stage.off if other != name), *[name] * (not allowed)))

        text = tr("Switch on {name}", name=name) if allowed else tr("Switch off {name}", name=name)
        self._change(text, lambda tree: edited(tree, path, allow))

    def _ask_for_tree(self) -> None:
        study = self._result.study
        workspace_of(self).run(
            tr("Proposing stages"),
            lambda progress: propose_tree(study, progress),
            lambda tree: self._change(tr("Propose stages"), lambda _: tree),
        )

    def _merge_chosen(self) -> None:
        chosen = self.tree.chosen_classes
        self._change(tr("Merge classes"), lambda tree: merged(tree, chosen))

    def _dissolve_chosen(self) -> None:
        path = self.tree.path
        self._change(tr("Unmerge classes"), lambda tree: dissolved(tree, path))

    def _drop(self, classes: list[str], target: Path | str) -> None:
        if not isinstance(target, str):
            self._change(tr("Move classes"), lambda tree: moved(tree, classes, tuple(target)))
        elif target not in classes:
            self._change(tr("Merge classes"), lambda tree: merged(tree, [*classes, target]))
