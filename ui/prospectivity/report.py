"""The prospectivity report's sections."""

from collections.abc import Iterator

import pandas as pd

from algorithms.messages import message, tr
from algorithms.prospectivity import Result, maps_of
from algorithms.prospectivity.frontend import STATUS_NAMES, ScoredMap, Status
from ui.prospectivity.map.canvas import DEPOSITS, HELD_OUT, RANKS, TARGETS, MapCanvas
from ui.prospectivity.views.curve_plots import PredictionAreaPlot, RocPlot, SuccessPlot
from ui.prospectivity.views.layers_view import LAYER_STYLES, RELEVANCE, RESPONSE, RelevancePlot, ResponsePlot
from ui.prospectivity.views.model_view import EvidencePlot, surface_text
from ui.prospectivity.views.targets_view import TARGET_STYLES
from ui.prospectivity.views.validation_view import DEPOSIT_STYLES, TEST_STYLES, design_text
from ui.prospectivity.views.weights_view import WEIGHT_STYLES, ContrastPlot
from ui.shell.report_content import MOST_ROWS, Block, Figure, Outline, Section, Tabular, bar_figure, on_request
from ui.tables.frame_model import ColumnStyle
from ui.widgets.controls import row

LEADING_TARGETS = 8
RESPONSES_DRAWN = 4
MOST_LAYERS_DRAWN = 12
TABLE_ROWS = 12
_STYLES = TARGET_STYLES | dict.fromkeys("XY", ColumnStyle(".0f"))
WEIGHTS = {
    "ascending": message("ascending weights"),
    "descending": message("descending weights"),
    "categorical": message("categorical weights"),
}
FUZZY_METHOD = message(
    "Each layer is turned into a membership from 0 to 1, and the memberships are combined by fuzzy operators "
    "(Bonham-Carter 1994, Geographic Information Systems for Geoscientists). Nothing is learnt from deposits."
)
METHOD = (
    message(
        "The map is the moderated posterior of a least-squares support vector machine whose weights, constant C and "
        "kernel width are chosen by three levels of Bayesian inference (Van Gestel, Suykens, Lanckriet, Lambrechts, "
        "De Moor and Vandewalle 2002, Neural Computation 14, 1115-1147), as applied to minerals by Han, Wang, Xia and "
        "Choe (Mineral resource quantitative prediction based on LS-SVM combining with Bayesian inference). Deposits "
        "and barren ground count equally in training, so the posterior is a relative score, not the chance of a "
        "deposit in a cell."
    ),
    message(
        "Weights of evidence follow Bonham-Carter (1994, Geographic Information Systems for Geoscientists), with the "
        "test of Agterberg and Cheng (2002, Natural Resources Research 11, 249-255). The prediction-area plot is that "
        "of Yousefi and Carranza (2015, Computers & Geosciences 79, 69-81)."
    ),
    message(
        "Validated figures come from spatial block cross-validation. The encoding, thresholds, background and tuning "
        "are all redone from each fold's training blocks, and each held-out deposit is ranked among its fold's cells. "
        "The distance-matched AUC ranks it only among nearby cells that are as far from the training deposits."
    ),
)


def _drawn(result: ScoredMap, key: str, *overlays: str, height: int = 400) -> Figure:
    shown = maps_of(result)[key]
    canvas = MapCanvas(shown.title)
    canvas.show_map(result, shown, overlays)
    return Figure(tr("{title}. {meaning}", title=shown.title, meaning=shown.meaning), canvas, height=height)


def _targets(result: ScoredMap, *columns: str) -> pd.DataFrame:
    table = result.target_list.table
    place = ["Longitude", "Latitude"] if table["Longitude"].notna().any() else ["X", "Y"]
    return table.filter(["Rank", "Name", *place, *columns])


def _front(result: ScoredMap) -> Iterator[Block]:
    yield _drawn(result, "posterior", DEPOSITS, TARGETS, RANKS, height=640)
    best = _targets(result, "Area (km²)", "Deposits", "Nearest (km)", "Nearest deposit", "Status")
    yield Tabular(
        tr("The best of {count:,} targets.", count=len(result.targets.table)), best.head(LEADING_TARGETS), _STYLES
    )


def _reasons(result: ScoredMap) -> Iterator[Block]:
    targets = _targets(result, "Area (km²)", "Why", "Status", "Note")
    caption = tr("The layers that add most at each target's best cell, with their values there.")
    yield Tabular(caption, targets, _STYLES, most_rows=MOST_ROWS)


def _parcels(result: ScoredMap) -> Iterator[Block]:
    if result.parcels:
        yield Tabular(tr("Polygons by their mean score."), result.parcels.table.iloc[:, :9], TARGET_STYLES)


def _other_maps(result: ScoredMap) -> list[str]:
    return [key for key in ("difference", result.study.validation.mapped) if key and key in maps_of(result)]


def _test(result: Result) -> Iterator[Block]:
    curves = row(*((plot().show_result(result), 1) for plot in (RocPlot, SuccessPlot, PredictionAreaPlot)))
    yield design_text(result)
    yield Tabular(tr("The models on ground that they had not seen"), result.test_table(), TEST_STYLES)
    yield Figure(tr("ROC, success-rate and prediction-area plots, with the threshold."), curves, 920, 320)


def _held_out(result: Result) -> Iterator[Block]:
    yield _drawn(result, "folds", DEPOSITS)
    yield _drawn(result, "percentile", HELD_OUT)
    lowest = result.deposit_table().nsmallest(TABLE_ROWS, "Held-out percentile")
    yield Tabular(tr("The deposits that rank lowest when they are held out."), lowest, DEPOSIT_STYLES)


def _uncertainty(result: ScoredMap) -> Iterator[Block]:
    yield _drawn(result, "uncertainty")
    yield _drawn(result, "unfamiliar")


def _layers(result: ScoredMap) -> Iterator[Block]:
    layers = result.stack.layers
    if not isinstance(result, Result):
        yield from _only_some(result, MOST_LAYERS_DRAWN)
        yield from (_drawn(result, f"layer:{layer.name}", height=340) for layer in layers[:MOST_LAYERS_DRAWN])
        return
    yield Tabular(tr("The evidence"), result.layer_table(), LAYER_STYLES, most_rows=len(layers))
    yield bar_figure(RELEVANCE, RelevancePlot().show_result(result, most=MOST_LAYERS_DRAWN))
    yield RESPONSE
    yield from _only_some(result, RESPONSES_DRAWN)
    for at in _by_relevance(result)[:RESPONSES_DRAWN]:
        plots = row((ResponsePlot().show_layer(result, at), 1), (ContrastPlot().show_layer(result, at), 1))
        caption = tr("{name}: the LS-SVM's response, and the contrast by weights.", name=layers[at].name)
        yield Figure(caption, plots, height=300 if layers[at].categorical else 240)


def _by_relevance(result: Result) -> list[int]:
    return [int(at) for at in (-result.explanation.relevance).argsort()]


def _only_some(result: ScoredMap, shown: int) -> Iterator[Block]:
    if (count := len(result.stack.layers)) > shown:
        yield tr("The charts show {shown} of the {count} layers.", shown=shown, count=count)


def _weights(result: Result) -> Iterator[Block]:
    yield _drawn(result, "wofe_posterior", DEPOSITS, TARGETS)
    yield result.weights.independence.verdict
    for at in _by_relevance(result)[:MOST_LAYERS_DRAWN]:
        layer, table, chosen = result.stack.layers[at], result.weights_table(at), result.weights.layers[at].chosen
        if layer.categorical:
            table = table.loc[table["C/s(C)"].abs().nlargest(TABLE_ROWS).index]
        else:
            table = table[(table.index % max(1, len(table) // TABLE_ROWS) == 0) | (table.index == chosen)]
        caption = WEIGHTS[result.weights.layers[at].direction]
        if len(table) < len(layer.levels):
            caption = message(
                "{weights}, {shown} of {count:,} rows", weights=caption, shown=len(table), count=len(layer.levels)
            )
        yield Tabular(tr("{title}: {value}", title=layer.name, value=caption), table, WEIGHT_STYLES)


def _model(result: Result) -> Iterator[Block]:
    yield Tabular("", result.model_table())
    yield Figure(surface_text(result), EvidencePlot().show_result(result), 560, 340)
    flagged = result.deposits.table[result.deposits.table["Status"] != Status.USED]
    flagged = flagged.assign(Status=[str(STATUS_NAMES[status]) for status in flagged["Status"]])
    yield Tabular(tr("Deposits to look at."), flagged, {"X": ColumnStyle(".7g"), "Y": ColumnStyle(".7g")})


def _method(result: ScoredMap) -> tuple[Block, ...]:
    if _is_trained(result):
        return METHOD
    return METHOD[:1] if result.study.saved_model else (FUZZY_METHOD,)


def _is_trained(result: ScoredMap) -> bool:
    return isinstance(result, Result)


OUTLINE = Outline(
    front=_front,
    sections=(
        Section("targets", message("Targets"), _reasons),
        Section("parcels", message("Ranked polygons"), _parcels, lambda it: it.parcels),
        Section("maps", message("Other maps"), lambda it: [_drawn(it, key) for key in _other_maps(it)], _other_maps),
        Section("test", message("Test"), _test, _is_trained),
        Section("layers", message("Layers"), _layers, lambda it: _is_trained(it) or not it.study.saved_model),
        Section("uncertainty", message("Uncertainty"), _uncertainty, lambda it: "uncertainty" in maps_of(it)),
        Section("held-out", message("Folds and held-out deposits"), _held_out, _is_trained, on_request),
        Section("weights", message("Weights of evidence"), _weights, _is_trained, on_request),
        Section("model", message("Model"), _model, _is_trained, on_request),
        Section("method", message("Method"), _method, in_appendix=True),
    ),
    shown_settings=("pinned", "targets.notes", "appearance", "page"),
)
