"""The risk model's part of a report."""

from collections.abc import Iterator

import pandas as pd

from algorithms.causal import Result
from algorithms.causal.risk.frontend import Assessment, Terms, amount, frames, parameter_frame, table_frame
from algorithms.messages import heading, message, tr
from algorithms.network.gates import KINDS
from algorithms.phrases import chance, figure, listed
from ui.causal.risk.bars import RootBars, ScenarioBars, Tornado
from ui.causal.risk.cut_sets_view import cut_sets_title, explanation_title
from ui.causal.risk.measure_views import tornado_title
from ui.causal.risk.scenarios_view import plan_text
from ui.causal.risk.styles import STYLES
from ui.shell.report_content import FRONT_ROWS, FULL_SIZE, Block, Section, Tabular, bar_figure
from ui.tables.frame_model import ColumnStyle

ROWS_LISTED = 20
NODES_LISTED = 120
TABLES_LISTED = 12
METHOD = message(
    "Importance and sensitivity are exact, from the derivatives of the network's polynomial (Darwiche 2003). Minimal "
    "cut sets come from a binary decision diagram (Rauzy 1993). Every figure is under the evidence named in the first "
    "sentence."
)


def has_risk(result: Result) -> bool:
    return result.risk is not None and bool(result.risk.causes)


def risk_front(risk: Assessment) -> Iterator[Block]:
    roots = RootBars()
    roots.show_risk(risk)
    yield bar_figure(tr("The share of the risk that goes without each root cause (Fussell-Vesely)."), roots, FULL_SIZE)
    if risk.plan:
        yield Tabular(plan_text(risk), frames.barrier_frame(risk), STYLES)
    else:
        yield _cut_sets(risk, FRONT_ROWS)


def _risk_of(result: Result) -> Assessment:
    assert result.risk
    return result.risk


def _cut_sets(risk: Assessment, most: int) -> Tabular:
    return Tabular(cut_sets_title(risk, most), frames.cut_set_frame(risk).head(most), STYLES)


def _root_causes(result: Result) -> Iterator[Block]:
    risk = _risk_of(result)
    yield tr(
        "Birnbaum is the event's probability with the cause, less that without it. RAW is how many times greater the "
        "risk is with the cause, and RRW how many times smaller without it."
    )
    yield Tabular(tr("The root causes"), frames.root_frame(risk), STYLES, most_rows=ROWS_LISTED)
    yield Tabular(tr("Gates and barriers on the way"), frames.inner_frame(risk), STYLES, most_rows=FRONT_ROWS)


def _failures(result: Result) -> Iterator[Block]:
    risk = _risk_of(result)
    if risk.plan:
        yield _cut_sets(risk, ROWS_LISTED)
    if states := [f"{name} = {state}" for name, state in frames.explanation_frame(risk).itertuples(index=False)]:
        yield tr("{title}: {states}.", title=explanation_title(risk), states=listed(states, ROWS_LISTED))


def _scenarios(result: Result) -> Iterator[Block]:
    risk, bars = _risk_of(result), ScenarioBars()
    bars.show_risk(risk)
    yield bar_figure(tr("The event's probability in each scenario."), bars)
    yield Tabular(tr("Scenarios"), frames.scenario_frame(risk), STYLES)


def _sensitivity(result: Result) -> Iterator[Block]:
    risk, tornado = _risk_of(result), Tornado()
    tornado.show_risk(risk)
    yield bar_figure(tornado_title(result), tornado)
    yield Tabular(tr("What to inspect next"), frames.information_frame(risk).head(8), STYLES)


def typed_model(result: Result) -> Iterator[Block]:
    """What an expert stated, in place of the settings that hold it."""
    network, rows, tables = result.network, [], []
    for node, name in enumerate(network.names[:NODES_LISTED]):
        parents = str(listed((network.names[parent] for parent in network.parents[node]), ROWS_LISTED))
        gate = network.gates.get(node)
        if gate:
            rule = tr("At least {k}", k=gate.k) if gate.kind == "k-of-n" else str(KINDS[gate.kind])
        else:
            rule = tr("A table") if parents else _chances(result, node)
        if parents and (not gate or gate.is_noisy):
            tables.append(node)
        rows.append((name, parents, rule, _terms(result.study.risk.terms_of(name))))
    columns = [heading("Node"), heading("Direct causes"), heading("Probabilities or gate"), heading("Also stated")]
    yield Tabular(tr("The nodes"), pd.DataFrame(rows, columns=columns), most_rows=NODES_LISTED)
    if len(network.names) > NODES_LISTED:
        yield tr("The first {rows:,} of {all_rows:,} rows are shown.", rows=NODES_LISTED, all_rows=len(network.names))
    for node in tables[:TABLES_LISTED]:
        frame = parameter_frame(network, node) if node in network.gates else table_frame(result.model, node)
        own = {} if node in network.gates else dict.fromkeys(frame.columns, ColumnStyle(verbatim=True))
        yield Tabular(tr("The probabilities of {name}", name=network.names[node]), frame, own, most_rows=16)
    if rest := [network.names[node] for node in tables[TABLES_LISTED:]]:
        yield tr("The tables of {names} are in the network's file.", names=listed(rest))


def _chances(result: Result, node: int) -> str:
    name, states = result.network.names[node], result.network.states[node]
    shares = [f"{state} {chance(share)}" for state, share in zip(states, result.network.tables[node], strict=True)]
    text = shares[0] if len(shares) == 2 else "; ".join(shares)
    if failure := next((typed.failure for typed in result.study.nodes if typed.name == name), None):
        return tr(
            "{chances}, from a rate of {rate:g} over {time:g}", chances=text, rate=failure.rate, time=failure.time
        )
    return text


def _terms(terms: Terms) -> str:
    said = []
    if terms.error_factor:
        said.append(tr("error factor {factor}", factor=figure(terms.error_factor)))
    if terms.experience:
        said.append(tr("worth {cases} cases", cases=figure(terms.experience)))
    if terms.cost is not None:
        said.append(
            tr("fails in {chance} after spending {cost}", chance=chance(terms.improved), cost=amount(terms.cost))
        )
    if terms.losses:
        said.append(tr("losses: {losses}", losses=listed(f"{state} {amount(loss)}" for state, loss in terms.losses)))
    return "; ".join(said)


RISK_SECTIONS = (
    Section("root-causes", message("Root causes"), _root_causes, has_risk),
    Section("failures", message("Ways to fail"), _failures, has_risk),
    Section("scenarios", message("Scenarios"), _scenarios, lambda result: has_risk(result) and result.risk.outlooks),
    Section("sensitivity", message("Sensitivity"), _sensitivity, has_risk),
)
