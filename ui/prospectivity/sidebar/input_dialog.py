"""The details of one input: how its file is read and, for a layer, what is made of it."""

from collections.abc import Callable
from typing import Any, cast

from PySide6.QtWidgets import QWidget

from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.prospectivity import Study
from algorithms.prospectivity.frontend import MAKES, Features, Layer, Raster, Recipe
from algorithms.settings import Settings
from algorithms.tables import Table
from ui.tables.table_panel import TablePanel
from ui.widgets.controls import Choice
from ui.widgets.dialog import Dialog
from ui.widgets.form import SettingsForm
from ui.widgets.text import Label, Line


class InputDialog(Dialog):
    """Edits a copy of the study, and hands back the input (or its whole layer) when accepted."""

    def __init__(
        self, parent: QWidget, study: Study, path: str, table: Table | None, accepted: Callable[[str, Any], object]
    ) -> None:
        super().__init__(parent, tr("Evidence layer") if path.startswith("layers.") else tr("Input"), tr("OK"))
        self._study, self._path, self._forms = study, path, list[tuple[str, SettingsForm]]()
        self._layer = path.rsplit(".", 2)[0] if path.startswith("layers.") else ""
        origin, columns = study.value_at(path), table.columns if table else []
        self._panel = TablePanel()
        self._panel.edited.connect(lambda _, source: self._change(f"{path}.table", source))
        parts: list[QWidget] = [self._panel, Line(origin.name, "heading")]
        if self._layer:
            parts.append(self._form(self._layer, Layer, ["name"]))
            recipe = self._form(
                f"{self._layer}.recipe",
                Recipe,
                [
                    "make",
                    "attribute",
                    "elements",
                    "component",
                    "kind",
                    "radius",
                    "strike",
                    "within",
                    "turn",
                    "logarithm",
                    "level_by",
                    "interpolation",
                ],
                ["attribute", "level_by"],
            )
            recipe.offer("attribute", columns)
            recipe.offer(
                "level_by", [*(each.name for each in study.layers if each.recipe.kind == "categorical"), *columns]
            )
            cast(Choice, recipe.editors["make"]).offer(MAKES)
            parts.append(recipe)
        if isinstance(origin, Raster):
            parts.append(form := self._form(path, Raster, ["band", "variable", "nodata", "crs", "shift"]))
            form.show_row("variable", bool(origin.variable))
        else:
            parts.append(
                form := self._form(
                    path,
                    Features,
                    [*(["x", "y", "keep"] if origin.table else ["keep", "encoding"]), "nodes", "crs", "shift"],
                    ["x", "y"],
                )
            )
            form.show_row("nodes", bool(self._layer) and study.value_at(self._layer).recipe.make == "surface")
            for name in ("x", "y") if origin.table else ():
                form.offer(name, columns)
            form.hint("keep", f'{columns[0]} = "…"' if columns else "")
            if not origin.table:
                parts.append(
                    Label(tr("Attributes: {join}", join=", ".join(columns[:40]) or tr("none")), "muted", wrap=True)
                )
        form.hint("crs", tr("as the file states, or the first layer's"))
        form.hint("shift", tr("the published one"))
        if self._layer:
            parts.append(self._form(self._layer, Layer, ["independent"]))
        self.fill(*parts, None)
        self.setMinimumWidth(460)
        tabular = isinstance(origin, Features) and origin.table is not None
        parts[tabular].hide()
        self._show()
        if tabular and table:
            self._panel.show_table(table)
        self.accepted.connect(lambda: accepted(self._layer or path, self._study.value_at(self._layer or path)))

    def _form(
        self, path: str, model: type[Settings], names: list[str], choices: list[str] | None = None
    ) -> SettingsForm:
        form = SettingsForm(model, names, choices or ())
        self._forms.append((path, form))
        form.edited.connect(lambda name, value, _: self._change(f"{path}.{name}", value))
        return form

    def _change(self, path: str, value: Any) -> None:
        try:
            self._study = self._study.edit_at(path, value)
        except InputError as error:
            self.problem.say(str(error))
        else:
            self._show()

    def _show(self) -> None:
        self.problem.say("")
        for path, form in self._forms:
            if not any(getattr(editor, "isModified", bool)() for editor in form.editors.values()):
                form.show_settings(self._study.value_at(path))
        if source := getattr(self._study.value_at(self._path), "table", None):
            self._panel.show_source(source)
        if self._layer:
            recipe, form = self._study.value_at(f"{self._layer}.recipe"), dict(self._forms)[f"{self._layer}.recipe"]
            make = recipe.make or "raster"
            form.show_row("make", make != "raster")
            form.show_row("attribute", make in ("polygons", "surface") and not recipe.elements)
            form.show_row("kind", make in ("raster", "polygons", "surface"))
            form.show_row("radius", make in ("density", "surface"))
            for name in ("elements", "level_by", "interpolation"):
                form.show_row(name, make == "surface")
            form.show_row("logarithm", make == "surface" and not recipe.elements)
            form.show_row("component", bool(recipe.elements))
            form.show_row("strike", make in ("distance", "density"))
            form.show_row("within", make in ("distance", "density") and recipe.strike is not None)
            form.show_row("turn", make == "bends")

    def confirm(self) -> None:
        for _, form in self._forms:
            form.commit()
        if not any(label.text() for label in (self.problem, *(form.problem for _, form in self._forms))):
            self.accept()
