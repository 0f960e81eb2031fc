"""The title, page size and scale of a print-ready map."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from algorithms.messages import tr
from algorithms.prospectivity.frontend import Page
from ui.widgets.dialog import Dialog
from ui.widgets.form import SettingsForm


class PageDialog(Dialog):
    def __init__(self, parent: QWidget, page: Page, accepted: Callable[[Page], object]) -> None:
        super().__init__(parent, tr("Print-ready map"), tr("Export"))
        self._page, self._form = page, SettingsForm(Page, Page.model_fields)
        self._form.show_settings(page)
        self._form.edited.connect(self._change)
        self.fill(self._form)
        self.setMinimumWidth(420)
        self.accepted.connect(lambda: accepted(self._page))

    def _change(self, name: str, value: Any, _: str) -> None:
        self._page = self._page.edit(**{name: value})

    def confirm(self) -> None:
        self._form.commit()
        if not self._form.problem.text():
            self.accept()
