"""A node's doubt, losses, worth as a barrier and comment, beside its table."""

import re

import pandas as pd
from PySide6.QtWidgets import QLineEdit

from algorithms.causal import Result, Study, node_edits
from algorithms.causal.risk.frontend import Terms, amount
from algorithms.errors import InputError
from algorithms.messages import heading, tr
from ui.causal.canvas.editing_view import EditingView
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import column, named
from ui.widgets.form import SettingsForm
from ui.widgets.text import Label


class NodeTerms(EditingView):
    name = ""

    def build(self) -> None:
        self._doubt = SettingsForm(Terms, ("error_factor", "experience"))
        self._barrier = SettingsForm(Terms, ("cost", "improved", "failed"), choices=("failed",))
        for form in (self._doubt, self._barrier):
            form.edited.connect(
                lambda setting, value, title: self._set(tr("Change {title}", title=title), **{setting: value})
            )
        self.losses = FrameTable(tr("Losses"), cells=True)
        self.losses.edited.connect(self._set_loss)
        self._comment = named(QLineEdit(placeholderText=tr("Comment")), tr("Comment"), key="comment")
        self._comment.editingFinished.connect(self._set_comment)
        self._of_tables = column(
            Label(tr("Doubt"), "muted"), self._doubt, Label(tr("As a barrier"), "muted"), self._barrier
        )
        column(self._of_tables, Label(tr("As a consequence"), "muted"), (self.losses, 1), self._comment, into=self)

    def draw(self, subject: Result) -> None:
        network, terms = subject.network, subject.study.risk.terms_of(self.name)
        node = network.numbers[self.name]
        self._of_tables.setVisible(node not in network.gates)
        self._barrier.offer("failed", network.states[node])
        for form in (self._doubt, self._barrier):
            form.show_settings(terms)
        for setting in ("improved", "failed"):
            self._barrier.show_row(setting, terms.cost is not None)
        losses = [float(dict(terms.losses).get(state, "nan")) for state in network.states[node]]
        frame = pd.DataFrame({heading("State"): network.states[node], heading("Loss"): losses})
        self.losses.show_frame(
            frame, {"Loss": ColumnStyle(amount, tr("Double-click to type what this state costs."), editable=True)}
        )
        self.losses.horizontalHeader().setStretchLastSection(True)
        if not self._comment.isModified():
            self._comment.setText(network.comments.get(self.name, ""))
            self._comment.setCursorPosition(0)

    def _set(self, text: str, **changes: object) -> None:
        name = self.name
        self.request(text, lambda study, _: study.edit(risk=study.risk.with_terms(name, **changes)))

    def _set_loss(self, position: int, _: str, text: str) -> None:
        name, state = self.name, self.losses.frame["State"].iloc[position]

        def change(study: Study, _: Result) -> Study:
            losses = {own: loss for own, loss in study.risk.terms_of(name).losses if own != state}
            if text.strip():
                losses[state] = _amount_in(text)
            return study.edit(risk=study.risk.with_terms(name, losses=list(losses.items())))

        self.request(tr("Change a loss of {name}", name=name), change)

    def _set_comment(self) -> None:
        if self._comment.isModified():
            self._comment.setModified(False)
            name, comment = self.name, self._comment.text()
            self.request(
                tr("Comment on {name}", name=name),
                lambda study, result: node_edits.set_comment(study, result, name, comment),
            )


def _amount_in(text: str) -> float:
    """Commas are taken as the table itself writes them, between thousands."""
    digits = re.sub(r"\s|,(?=\d{3}\b)", "", text).replace(",", ".")
    try:
        return float(digits)
    except ValueError:
        raise InputError("'{text}' is not an amount. Type a number such as 250000.", text=text) from None
