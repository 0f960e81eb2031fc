"""A form built from the declarations of settings."""

import types
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Union, cast, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from algorithms.errors import InputError
from algorithms.messages import Text
from algorithms.settings import Settings, explanation_of, labels_of, title_of, unit_of
from ui.widgets.controls import Choice, named
from ui.widgets.text import Label, markup, no_mnemonic

LABEL_WIDTH = 112


class SettingsForm(QWidget):
    """A row for each named setting: a check box, a drop-down (a Literal, or a name in `choices`) or a line.

    Blank means None where a setting allows it. A tuple of texts is typed with semicolons between them.
    """

    edited = Signal(str, object, str)
    """The setting's name, its new value and its title."""

    def __init__(self, model: type[Settings], names: Iterable[str], choices: Iterable[str] = ()) -> None:
        super().__init__()
        self._fields = {name: model.model_fields[name] for name in names}
        self._shown: Settings | None = None
        # What each line stands for. Rewriting one under the user's hands would move the cursor.
        self._typed: dict[str, Any] = dict.fromkeys(self._fields, ...)
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(5)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.editors = {name: self._add(name, field, name in choices) for name, field in self._fields.items()}
        self.problem = Label(role="error", wrap=True)
        self._rows.addRow(self.problem)
        self.problem.hide()

    def show_settings(self, settings: Settings) -> None:
        self._shown = settings
        self.problem.say("")
        for name, editor in self.editors.items():
            value = getattr(settings, name)
            if isinstance(editor, QCheckBox):
                editor.setChecked(bool(value))
            elif isinstance(editor, Choice):
                editor.show_value(value)
            elif isinstance(editor, QLineEdit) and not (editor.hasFocus() and self._typed.get(name) == value):
                editor.setText(_as_typed(value))
            self._typed[name] = value

    def offer(self, name: str, options: Mapping[Any, Text] | Iterable[str]) -> None:
        """Fill a drop-down whose options depend on the data. The declaration's own labels come first."""
        labelled = dict(options) if isinstance(options, Mapping) else {option: option for option in options}
        editor = cast(Choice, self.editors[name])
        editor.offer({**labels_of(self._fields[name]), **labelled})
        if self._shown:
            editor.show_value(getattr(self._shown, name))

    def hint(self, name: str, text: str) -> None:
        """Grey text for a blank line, such as the value that Footwall chose."""
        cast(QLineEdit, self.editors[name]).setPlaceholderText(text)

    def show_automatic(self, name: str, chosen: Any) -> None:
        """Say what Footwall chose for a setting that was left to it."""
        labels, editor = labels_of(self._fields[name]), self.editors[name]
        text = f"{labels[None]}: {labels.get(chosen, chosen)}"
        if isinstance(editor, Choice):
            editor.setItemText(0, text)
        else:
            self.hint(name, text)

    def commit(self) -> None:
        """Take what has been typed so far, without waiting for Enter or Tab."""
        for name, editor in self.editors.items():
            if isinstance(editor, QLineEdit):
                self._propose_text(name, editor)

    def stack_rows(self) -> None:
        """Put each label above its editor, which then has the whole width."""
        self._rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)

    def show_row(self, name: str, visible: bool) -> None:
        self._rows.setRowVisible(self.editors[name], visible)

    def _add(self, name: str, field: FieldInfo, offered: bool) -> QWidget:
        title, labels, values = title_of(field) or name, labels_of(field), _literal_values(field.annotation)
        editor: QWidget
        if field.annotation is bool:
            editor = box = QCheckBox(no_mnemonic(title))
            box.clicked.connect(lambda ticked: self._propose(name, ticked))
            self._rows.addRow(box)
        else:
            if values or offered:
                editor = choice = Choice(title, {value: labels.get(value, str(value)) for value in values})
                choice.chosen.connect(lambda value: self._propose(name, value))
            else:
                editor = line = QLineEdit(placeholderText=labels.get(None, ""))
                line.editingFinished.connect(lambda: self._propose_text(name, line))
            unit = unit_of(field)
            label = Label(f"{title} ({unit})" if unit else title, wrap=True, tip=explanation_of(field))
            label.setFixedWidth(LABEL_WIDTH)
            label.setMinimumHeight(editor.sizeHint().height())
            label.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
            self._rows.addRow(label, editor)
        named(editor, title, key=name)
        editor.setToolTip(markup(explanation_of(field)))
        return editor

    def _propose_text(self, name: str, line: QLineEdit) -> None:
        if not line.isModified():
            return
        line.setModified(False)
        text, annotation = line.text().strip(), self._fields[name].annotation
        kinds = get_args(annotation) or (annotation,)
        if get_origin(annotation) is tuple:
            self._propose(name, tuple(piece.strip() for piece in text.split(";") if piece.strip()))
        elif not text and type(None) in kinds:
            self._propose(name, None)
        elif str in kinds:
            self._propose(name, text)
        else:
            # 2,5 is a decimal comma; 2,500 is left to be refused, since it could mean either.
            whole, comma, decimals = text.replace(" ", "").partition(",")
            clear = comma and (len(decimals) != 3 or whole.lstrip("-") == "0")
            self._propose(name, f"{whole}.{decimals}" if clear else whole + comma + decimals)

    def _propose(self, name: str, value: Any) -> None:
        if self._shown is None:
            return
        try:
            changed = self._shown.edit(**{name: value})
        except InputError as error:
            self.problem.say(str(error))
            return
        self.problem.say("")
        self._typed[name] = getattr(changed, name)
        self.edited.emit(name, getattr(changed, name), title_of(self._fields[name]) or name)


def _literal_values(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if get_origin(annotation) in (Union, types.UnionType):
        values = [value for part in get_args(annotation) for value in _literal_values(part)]
        return [None, *values] if values and type(None) in get_args(annotation) else values
    return []


def _as_typed(value: Any) -> str:
    if isinstance(value, tuple):
        return "; ".join(map(_as_typed, value))
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
