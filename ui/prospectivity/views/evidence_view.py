"""Making evidence: a layer's chain of steps, each shown on the map, and its fuzzy membership."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QScrollArea

from algorithms.errors import Cancelled, FootwallError
from algorithms.messages import message, tr
from algorithms.prospectivity import Calculate, Contacts, Filter, Group, Membership, Study, derived
from algorithms.prospectivity.frontend import (
    FEWEST_SITES,
    FILTERS,
    MOST_LAYERS,
    Appearance,
    Inputs,
    Layer,
    Preview,
    distance_text,
    preview,
    step_named,
)
from ui.prospectivity.map.appearance import AppearanceBar
from ui.prospectivity.map.canvas import MapCanvas
from ui.prospectivity.views.membership_plot import MembershipPlot
from ui.widgets.controls import Choice, Option, column, icon_button, menu_button, named, row
from ui.widgets.form import SettingsForm
from ui.widgets.panels import Panel, beside
from ui.widgets.text import Label
from ui.widgets.view import View
from ui.work.workspace import workspace_of

STEPS = {
    **FILTERS,
    "contacts": message("Distance to contacts"),
    "group": message("Group or reclass units"),
    "calculate": message("Calculator"),
}
MOST_UNITS_LISTED = 40


class EvidenceView(View[Inputs]):
    edited = Signal(str, object)
    """What the user did, and a function from the study to its new form."""

    def build(self) -> None:
        self.shown: Preview | None = None
        self._wanted, self._at_end = "", True
        self.layer, self.steps = (
            Choice(tr("Layer"), width=14, key="layer to make"),
            named(QListWidget(), tr("Steps"), key="steps"),
        )
        self.steps.setFixedHeight(84)
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.layer.chosen.connect(self.choose)
        self.steps.currentRowChanged.connect(self._show_step)
        new, more = (
            menu_button(text, [Option(name, title, partial(act, name)) for name, title in STEPS.items()], key=key)
            for text, act, key in (
                (tr("New layer from it"), self._derive, "derive"),
                (tr("Add a step"), self._append, "add a step"),
            )
        )
        self._remove = icon_button("remove", tr("Remove the step"), self._remove_step, key="remove the step")
        self._forms = {
            kind: SettingsForm(kind, [name for name in kind.model_fields if name not in ("step", "kind")])
            for kind in (Filter, Calculate, Contacts, Group)
        }
        for form in self._forms.values():
            form.edited.connect(
                lambda name, value, _: self._set(
                    tr("Change a step"), f"recipe.steps.{self.steps.currentRow() - 1}.{name}", value
                )
            )
        self._membership, self.curve = SettingsForm(Membership, Membership.model_fields), MembershipPlot()
        self._membership.edited.connect(
            lambda name, value, _: self._set(tr("Change a membership"), f"membership.{name}", value)
        )
        self.curve.moved.connect(self._set_ends)
        self.curve.setFixedHeight(150)
        self._fuzzy = column(Label(tr("In a fuzzy overlay"), "heading"), self.curve, self._membership)
        self._units, self._problem = Label(role="muted", wrap=True), Label(role="error", wrap=True)
        self.canvas, self.look = MapCanvas(tr("Evidence map")), AppearanceBar()
        self.look.changed.connect(self._restyle)
        self._panel = Panel(tr("Evidence"), self.canvas)
        scroll = named(QScrollArea(widgetResizable=True), key="clear")
        scroll.setWidget(
            column(
                self.layer,
                self.steps,
                row(new, more, None, self._remove),
                *self._forms.values(),
                self._problem,
                self._fuzzy,
                self._units,
                None,
            )
        )
        scroll.setMinimumWidth(330)
        column(beside((scroll, 2), (column(self.look, (self._panel, 1)), 4)), into=self)

    def draw(self, inputs: Inputs) -> None:
        names = [layer.name for layer in inputs.study.layers]
        self.setEnabled(bool(names))
        self.layer.offer(names)
        self.look.show_appearance(inputs.study.appearance)
        if self._wanted in names:
            self.layer.show_value(self._wanted)
        if layer := self._layer:
            before, recipe = self.steps.currentRow(), layer.recipe
            self.steps.blockSignals(True)
            self.steps.clear()
            self.steps.addItems([recipe.from_layer or recipe.origin.name, *(step.title for step in recipe.steps)])
            self.steps.setCurrentRow(len(recipe.steps) if self._at_end else min(before, len(recipe.steps)))
            self.steps.blockSignals(False)
        self._show_step()

    @property
    def _layer(self) -> Layer | None:
        layers = self.subject.study.layers if self.subject else ()
        return next((layer for layer in layers if layer.name == self.layer.value()), None)

    @property
    def _is_overlaid(self) -> bool:
        """Memberships mean nothing to a trained model."""
        assert self.subject
        study, deposits = self.subject.study, self.subject.tables.get("deposits")
        return not study.saved_model and (study.fuzzy.always or deposits is None or len(deposits) < FEWEST_SITES)

    def choose(self, name: str) -> None:
        self.prepare()
        self._wanted, self._at_end = name, True
        self.refresh()

    def _show_step(self) -> None:
        layer, count = self._layer, max(self.steps.currentRow(), 0)
        step = layer.recipe.steps[count - 1] if layer and count else None
        self._remove.setEnabled(step is not None)
        for kind, form in self._forms.items():
            form.setVisible(isinstance(step, kind))
            if step and isinstance(step, kind):
                form.show_settings(step)
                for name in form.editors:
                    form.show_row(name, name in step.used)
        if layer and self.subject:
            self._at_end = count == len(layer.recipe.steps)
            self._membership.show_settings(layer.membership)
            task = partial(preview, self.subject.study, layer, count)
            workspace_of(self).runner.submit("evidence preview", task, self._show_preview, self._fail, tr("Drawing"))

    def _show_preview(self, shown: Preview) -> None:
        self.shown, classes = shown, shown.map.classes
        self._problem.say("")
        self.canvas.show()
        self._panel.title.setText(
            tr("{title}, in cells of {cell}", title=shown.map.title, cell=distance_text(shown.grid.cell))
        )
        self._units.say(
            tr(
                "Units: {units}",
                units="; ".join(classes[:MOST_UNITS_LISTED]) + "…" * (len(classes) > MOST_UNITS_LISTED),
            )
            if classes
            else ""
        )
        self._fuzzy.setVisible(self._at_end and self._is_overlaid)
        self.curve.setVisible(not classes)
        for name in ("poor", "good", "favoured"):
            self._membership.show_row(name, bool(classes) == (name == "favoured"))
        self._draw_map()
        if not classes:
            try:
                self.curve.show_layer(shown)
            except FootwallError as error:
                self._problem.say(str(error))

    def _fail(self, error: BaseException) -> None:
        if not isinstance(error, FootwallError | Cancelled):
            raise error
        self.canvas.hide()
        self._problem.say(str(error))

    def _restyle(self, appearance: Appearance) -> None:
        self._draw_map()
        self.edited.emit(tr("Change the map's look"), lambda study: study.edit(appearance=appearance))

    def _draw_map(self) -> None:
        if self.shown:
            self.canvas.appearance = self.look.appearance
            self.canvas.show_cells(self.shown.grid, self.shown.map)

    def _set(self, text: str, path: str, value: Any) -> None:
        name = self.layer.value()

        def change(study: Study) -> Study:
            return study.edit(
                layers=tuple(each.edit_at(path, value) if each.name == name else each for each in study.layers)
            )

        self.edited.emit(text, change)

    def _set_ends(self, poor: float, good: float) -> None:
        if layer := self._layer:
            self._set(tr("Change a membership"), "membership", layer.membership.edit(poor=poor, good=good))

    def _derive(self, name: str) -> None:
        if (layer := self._layer) and self.subject:
            made = derived(layer.name, tr("{step} of {layer}", step=STEPS[name], layer=layer.name), step_named(name))
            self._wanted, self._at_end = (
                self.subject.study.with_layers(made).layers[-1].name
                if len(self.subject.study.layers) < MOST_LAYERS
                else "",
                True,
            )
            self.edited.emit(tr("Derive a layer"), lambda study: study.with_layers(made))

    def _append(self, name: str) -> None:
        if layer := self._layer:
            self._at_end = True
            self._set(tr("Add a step"), "recipe.steps", (*layer.recipe.steps, step_named(name)))

    def _remove_step(self) -> None:
        if (layer := self._layer) and (at := self.steps.currentRow()) > 0:
            self._set(tr("Remove a step"), "recipe.steps", layer.recipe.steps[: at - 1] + layer.recipe.steps[at:])
