"""The risk model's sections of the report."""

from algorithms.causal import Result
from algorithms.causal.risk.frontend import root_frame
from algorithms.messages import tr
from ui.causal.figures.styles import STYLES
from ui.shell.report_content import Section, Tabular


def risk_sections(result: Result) -> list[Section]:
    if result.risk is None:
        return []
    return [Section(tr("Root causes"), (Tabular("", root_frame(result.risk), STYLES),))]
