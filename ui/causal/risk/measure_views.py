"""What matters most: the causes, the parameters, and what to inspect next."""

from algorithms.causal import Result
from algorithms.causal.risk.frontend import Assessment, frames
from algorithms.messages import tr
from ui.causal.canvas.editing_view import EditingView
from ui.causal.risk.bars import Tornado
from ui.causal.risk.styles import STYLES
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Item, column
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Label


class RiskView(EditingView):
    """Says what is missing while there is no assessment."""

    def fill(self, *contents: Item) -> None:
        self._contents, self._hint = column(*contents), Label(role="lead", wrap=True)
        self._hint.setContentsMargins(60, 0, 60, 60)
        column((self._contents, 1), (self._hint, 1), into=self)

    def draw(self, subject: Result) -> None:
        self._contents.setVisible(subject.risk is not None)
        self._hint.say(
            "" if subject.risk else subject.obstacle or tr("Choose an outcome on the left to assess its risk.")
        )
        if subject.risk:
            self.draw_risk(subject, subject.risk)

    def draw_risk(self, result: Result, risk: Assessment) -> None:
        raise NotImplementedError


class ImportanceView(RiskView):
    def build(self) -> None:
        self.roots, self.inner = FrameTable(tr("Root causes")), FrameTable(tr("Gates and barriers"))
        self._inner = Panel(tr("Gates and barriers on the way"), self.inner)
        self.fill(
            above((Panel(tr("Root causes, the largest share of the risk first"), self.roots), 3), (self._inner, 2))
        )

    def draw_risk(self, result: Result, risk: Assessment) -> None:
        self.roots.show_frame(frames.root_frame(risk), STYLES)
        self.inner.show_frame(frames.inner_frame(risk), STYLES)
        self._inner.setVisible(len(self.inner.frame) > 0)


class SensitivityView(RiskView):
    def build(self) -> None:
        self.tornado, self.information = Tornado(), FrameTable(tr("What to inspect next"))
        self._tornado = Panel("", self.tornado)
        inspect = Panel(
            tr("What to inspect next"), self.information, tip=tr("What to look at, which need not be what to mend.")
        )
        self.fill(beside((self._tornado, 3), (inspect, 2)))

    def draw_risk(self, result: Result, risk: Assessment) -> None:
        self._tornado.title.setText(tornado_title(result))
        self.tornado.show_risk(risk)
        self.information.show_frame(frames.information_frame(risk), STYLES)


def tornado_title(result: Result) -> str:
    return tr("Tornado: each probability's odds ÷ {factor:g} and × {factor:g}", factor=result.study.risk.swing)
