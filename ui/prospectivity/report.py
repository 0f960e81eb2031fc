"""The prospectivity report's sections."""

from algorithms.prospectivity import Result, maps_of
from ui.controls import row
from ui.frame_model import Column
from ui.prospectivity.curve_plots import PredictionAreaPlot, RocPlot, SuccessPlot
from ui.prospectivity.layers_view import LAYER_STYLES, RELEVANCE, RESPONSE, RelevancePlot, ResponsePlot
from ui.prospectivity.map_canvas import DEPOSITS, RANKS, TARGETS, MapCanvas
from ui.prospectivity.model_view import EvidencePlot, surface_text
from ui.prospectivity.targets_view import TARGET_STYLES
from ui.prospectivity.validation_view import TEST_STYLES, design_text
from ui.prospectivity.weights_view import WEIGHT_STYLES, ContrastPlot
from ui.report_content import Figure, Section, Tabular

MOST_TARGETS = 30
MOST_LAYERS_DRAWN = 12
TABLE_ROWS = 12
METHOD = (
    "The map is the moderated posterior of a least-squares support vector machine whose weights, constant C and "
    "kernel width are chosen by three levels of Bayesian inference (Van Gestel, Suykens, Lanckriet, Lambrechts, "
    "De Moor and Vandewalle 2002, Neural Computation 14, 1115-1147), as applied to minerals by Han, Wang, Xia and "
    "Choe (Mineral resource quantitative prediction based on LS-SVM combining with Bayesian inference). Deposits and "
    "barren ground count equally in training, so the posterior is a relative score, not the chance of a deposit in a "
    "cell.",
    "Weights of evidence follow Bonham-Carter (1994, Geographic Information Systems for Geoscientists), with the "
    "test of Agterberg and Cheng (2002, Natural Resources Research 11, 249-255). The prediction-area plot is that of "
    "Yousefi and Carranza (2015, Computers & Geosciences 79, 69-81).",
    "Validated figures come from spatial block cross-validation. The encoding, thresholds, background and tuning are "
    "all redone from each fold's training blocks, and each held-out deposit is ranked among its fold's cells.",
)


def sections(result: Result) -> list[Section]:
    maps, layers = maps_of(result), result.stack.layers

    def drawn(key: str, *overlays: str, height: int = 460) -> Figure:
        canvas = MapCanvas(maps[key].title)
        canvas.show_map(result, maps[key], overlays)
        return Figure(f"{maps[key].title}. {maps[key].meaning}", canvas, height=height)

    ranked = [
        Tabular(
            f"The best of {len(result.targets.table):,} targets.",
            result.targets.table.head(MOST_TARGETS),
            TARGET_STYLES,
        )
    ]
    if result.parcels:
        ranked.append(
            Tabular("Polygons by their mean score.", result.parcels.table.iloc[:MOST_TARGETS, :9], TARGET_STYLES)
        )
    curves = row(*((plot().show_result(result), 1) for plot in (RocPlot, SuccessPlot, PredictionAreaPlot)))
    flagged = result.deposits.table[result.deposits.table["Status"] != "used"]
    by_layer: list[Figure | Tabular] = []
    for at in (-result.explanation.relevance).argsort()[:MOST_LAYERS_DRAWN].tolist():
        plots = row((ResponsePlot().show_layer(result, at), 1), (ContrastPlot().show_layer(result, at), 1))
        by_layer.append(
            Figure(f"{layers[at].name}: the LS-SVM's response, and the contrast by weights.", plots, height=290)
        )
        table, chosen = result.weights_table(at), result.weights.layers[at].chosen
        if layers[at].categorical:
            table = table.loc[table["C/s(C)"].abs().nlargest(TABLE_ROWS).index]
        else:
            table = table[(table.index % max(1, len(table) // TABLE_ROWS) == 0) | (table.index == chosen)]
        cut = "" if len(table) == len(layers[at].levels) else f", {len(table)} of {len(layers[at].levels):,} rows"
        by_layer.append(
            Tabular(f"{layers[at].name}: {result.weights.layers[at].direction} weights{cut}.", table, WEIGHT_STYLES)
        )
    places = {"X": Column(".0f"), "Y": Column(".0f")}
    return [
        Section("Map", (drawn("posterior", DEPOSITS, TARGETS, RANKS, height=660),)),
        Section("Targets", tuple(ranked)),
        Section(
            "Test",
            (
                design_text(result),
                Tabular("", result.test_table(), TEST_STYLES),
                Figure("ROC, success-rate and prediction-area plots, with the threshold.", curves, 960, 330),
                drawn("folds", DEPOSITS),
            ),
        ),
        Section("Uncertainty", (drawn("uncertainty"), drawn("unfamiliar"))),
        Section(
            "Weights of evidence", (drawn("wofe_posterior", DEPOSITS, TARGETS), result.weights.independence.verdict)
        ),
        Section(
            "Layers",
            (
                Tabular("", result.layer_table(), LAYER_STYLES),
                Figure(RELEVANCE, RelevancePlot().show_result(result), height=120 + 22 * min(len(layers), 12)),
                f"A response curve: {RESPONSE[0].lower()}{RESPONSE[1:]}",
                *by_layer,
            ),
        ),
        Section(
            "Model",
            (
                Tabular("", result.model_table()),
                Figure(surface_text(result), EvidencePlot().show_result(result), 640, 400),
                *([Tabular("Deposits to look at.", flagged.head(MOST_TARGETS), places)] if len(flagged) else []),
            ),
        ),
        Section("Method", METHOD),
    ]
