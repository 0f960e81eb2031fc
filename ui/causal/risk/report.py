"""The risk model's sections of the report."""

from algorithms.causal import Result
from algorithms.causal.risk.frontend import frames
from algorithms.messages import Text, message, tr
from ui.causal.risk.bars import RootBars, ScenarioBars, Tornado
from ui.causal.risk.cut_sets_view import cut_sets_title, explanation_title
from ui.causal.risk.measure_views import tornado_title
from ui.causal.risk.scenarios_view import plan_text
from ui.causal.risk.styles import STYLES
from ui.shell.report_content import Figure, Section, Tabular

BARS_DRAWN = 12
ROWS_LISTED = 25
METHOD = message(
    "Importance and sensitivity are exact, from the derivatives of the network's polynomial (Darwiche 2003). Minimal "
    "cut sets come from a binary decision diagram (Rauzy 1993). Every figure is under the evidence named in the first "
    "sentence."
)


def risk_sections(result: Result) -> list[Section]:
    if (risk := result.risk) is None or not risk.causes:
        return []
    roots, tornado, scenarios = RootBars(), Tornado(), ScenarioBars()
    for bars in (roots, tornado, scenarios):
        bars.show_risk(risk)
    parts: dict[str, list[Text | Figure | Tabular]] = {
        tr("Root causes"): [
            Figure(
                tr("The share of the risk that goes without each (Fussell-Vesely)."),
                roots,
                height=_height(len(roots.bars), 34),
            ),
            Tabular("", frames.root_frame(risk), STYLES),
            Tabular(tr("Gates and barriers on the way"), frames.inner_frame(risk).head(ROWS_LISTED), STYLES),
        ],
        tr("Sensitivity"): [
            Figure(tornado_title(result), tornado, height=_height(len(tornado.bars), 42)),
            Tabular(tr("What to inspect next"), frames.information_frame(risk).head(BARS_DRAWN), STYLES),
        ],
        tr("Ways to fail"): [
            Tabular(cut_sets_title(risk, ROWS_LISTED), frames.cut_set_frame(risk).head(ROWS_LISTED), STYLES),
            Tabular(explanation_title(risk), frames.explanation_frame(risk), STYLES),
        ],
    }
    if risk.outlooks:
        parts[tr("Scenarios")] = [
            Figure(tr("The event's probability in each."), scenarios, height=_height(len(scenarios.bars), 34)),
            Tabular("", frames.scenario_frame(risk), STYLES),
        ]
    if risk.plan:
        parts[tr("Barriers")] = [plan_text(risk), Tabular("", frames.barrier_frame(risk), STYLES)]
    parts[tr("How the risk was assessed")] = [METHOD]
    kept = {
        title: tuple(it for it in blocks if not isinstance(it, Tabular) or len(it.frame))
        for title, blocks in parts.items()
    }
    return [Section(title, blocks) for title, blocks in kept.items() if blocks]


def _height(bars: int, each: int) -> int:
    return 75 + each * min(bars, BARS_DRAWN)
