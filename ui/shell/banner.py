"""The strip above the views: the answer in a sentence, or what stands in its way, and the notices."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QPlainTextEdit

from algorithms.messages import Text, plural, tr
from algorithms.notices import Notice
from ui.widgets.controls import button, column, named, row
from ui.widgets.text import Label, Line, markup, without_flags
from ui.widgets.theme import icon


class NoticeBar(QFrame):
    """The gravest notice on one line, with all of them a click away."""

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[Notice] = []
        self._mark, self._first = QLabel(), Line(role="muted")
        self._more = button("", self._toggle, role="link")
        self._all = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), tr("Notices"))
        self._all.setFixedHeight(130)
        column(row(self._mark, (self._first, 1), self._more), self._all, spacing=4, into=self)
        self._all.hide()
        self.hide()

    def show_notices(self, notices: Iterable[Notice]) -> None:
        ordered = sorted(dict.fromkeys(notices), key=lambda notice: notice.level != "warning")
        if ordered == self.notices:
            return
        self.notices = ordered
        self.setVisible(bool(ordered))
        if ordered:
            self._mark.setPixmap(icon(ordered[0].level).pixmap(15))
            self._first.setText(without_flags(ordered[0].text))
            self._first.setToolTip(markup(self._first.text()))
            self._all.setPlainText(without_flags("\n".join(f"• {notice.captioned}" for notice in ordered)))
            self._name_button()

    def _toggle(self) -> None:
        self._all.setVisible(self._all.isHidden())
        self._name_button()

    def _name_button(self) -> None:
        self._more.setText(
            str(plural("Show {count} notice", "Show {count:,} notices", len(self.notices)))
            if self._all.isHidden()
            else tr("Hide")
        )


class Banner(QFrame):
    resumed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.answer = Label(role="answer", wrap=True)
        self.answer.setAccessibleName(tr("Answer"))
        self.problem = Label(role="error", wrap=True)
        self.problem.setAccessibleName(tr("Problem"))
        self.notice_bar = NoticeBar()
        self._resume = button(tr("Resume"), self.resumed.emit, picture="play")
        self._resume.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        sentences = column(self.answer, self.problem, spacing=3)
        column(row((sentences, 1), self._resume), self.notice_bar, spacing=3, into=self)
        self.setContentsMargins(14, 8, 10, 8)
        self.shows_result = False

    def show_answer(self, answer: str, notices: Iterable[Notice]) -> None:
        self.shows_result = True
        self.answer.say(answer)
        self.answer.setEnabled(True)
        self.problem.say("")
        self._resume.hide()
        self.notice_bar.show_notices(notices)

    def show_next_step(self, text: Text) -> None:
        self.show_answer(without_flags(str(text)), ())
        self.shows_result = False

    def show_problem(self, text: Text, resumable: bool = False) -> None:
        self.show_next_step("")
        self.problem.say(without_flags(str(text)))
        self._resume.setVisible(resumable)
