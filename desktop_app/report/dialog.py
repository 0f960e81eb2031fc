"""Asking what a report should say and hold."""

import datetime
from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.settings import explanation_of, labels_of, title_of
from algorithms.study import Result
from desktop_app.report.provenance import title_for
from desktop_app.report.sections import is_chosen, sections_of
from desktop_app.report_options import LONGEST_LINE, ReportOptions
from ui.widgets.controls import Choice, button, column, named, row
from ui.widgets.dialog import Dialog, labelled
from ui.widgets.text import Label, no_mnemonic

_FIELDS = ReportOptions.model_fields


class ReportDialog(Dialog):
    """`keep` gets the options; `write` follows if the user wants the report now."""

    def __init__(
        self,
        parent: QWidget,
        method: str,
        result: Result,
        options: ReportOptions,
        keep: Callable[[ReportOptions], object],
        write: Callable[[], object],
    ) -> None:
        super().__init__(parent, tr("Report"), tr("Write report…"))
        self.setObjectName("report")
        self._result, self._options, self._keep, self._write = result, options, keep, write
        hints = {"title": title_for(method, result.study), "date": str(datetime.date.today())}
        self._lines = {name: self._line(name, hints.get(name, "")) for name in ("title", "project", "author", "date")}
        self._choices = {name: self._choice(name) for name in ("format", "language")}
        self._paragraph = named(QPlainTextEdit(tabChangesFocus=True), title_of(_FIELDS["paragraph"]), key="paragraph")
        self._paragraph.setPlainText(options.paragraph)
        self._paragraph.setPlaceholderText(explanation_of(_FIELDS["paragraph"]))
        self._ticks = {it: QCheckBox(no_mnemonic(it.title)) for it in sections_of(method) if it.applies(result)}
        words = labelled(*self._lines.values(), self._paragraph, *self._choices.values())
        self.fill(
            (row((words, 1), column(Label(tr("After page 1"), "heading"), self._section_list(), None), spacing=24), 1),
            aside=button(tr("Keep for later"), self._keep_and_close, key="keep"),
        )
        self.resize(820, self.sizeHint().height())

    def confirm(self) -> None:
        if self._keep_and_close():
            self._write()

    def _line(self, name: str, hint: str) -> QLineEdit:
        line = QLineEdit(getattr(self._options, name), placeholderText=hint, maxLength=LONGEST_LINE)
        line.setToolTip(explanation_of(_FIELDS[name]))
        return named(line, title_of(_FIELDS[name]), key=name)

    def _choice(self, name: str) -> Choice:
        choice = Choice(title_of(_FIELDS[name]), labels_of(_FIELDS[name]), width=22, key=name)
        choice.show_value(getattr(self._options, name))
        return choice

    def _section_list(self) -> QWidget:
        body: list[QWidget] = []
        appendix: list[QWidget] = [Label(tr("Appendix"), "heading")]
        appendix[0].setContentsMargins(0, 8, 0, 0)
        for section, tick in self._ticks.items():
            tick.setObjectName(f"section {section.id}")
            tick.setChecked(is_chosen(section, self._result, self._options))
            (appendix if section.in_appendix else body).append(tick)
        return column(*body, *appendix, spacing=4)

    def _keep_and_close(self) -> bool:
        sections = dict(self._options.sections)
        for section, tick in self._ticks.items():
            if tick.isChecked() != is_chosen(section, self._result, self._options):
                sections[section.id] = tick.isChecked()
        try:
            options = ReportOptions(
                **{name: line.text().strip() for name, line in self._lines.items()},
                **{name: choice.value() for name, choice in self._choices.items()},
                paragraph=self._paragraph.toPlainText().strip(),
                sections=tuple(sections.items()),
            )
        except InputError as error:
            self.problem.say(str(error))
            return False
        self._keep(options)
        self.accept()
        return True
