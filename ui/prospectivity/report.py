"""The prospectivity report's sections."""

from functools import partial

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
from ui.shell.report_content import Figure, Section, Tabular
from ui.tables.frame_model import ColumnStyle
from ui.widgets.controls import row

MOST_TARGETS = 30
REPORTED = ["Rank", "Belt", "Name", "Status", "Area (km²)", "Longitude", "Latitude", "Nearest deposit", "Why", "Note"]
MOST_LAYERS_DRAWN = 12
TABLE_ROWS = 12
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


def _drawn(result: ScoredMap, key: str, *overlays: str, height: int = 460) -> Figure:
    shown = maps_of(result)[key]
    canvas = MapCanvas(shown.title)
    canvas.show_map(result, shown, overlays)
    return Figure(f"{shown.title}. {shown.meaning}", canvas, height=height)


def sections(result: ScoredMap) -> list[Section]:
    maps, drawn = maps_of(result), partial(_drawn, result)
    ranked = [
        Tabular(
            tr("The best of {count:,} targets.", count=len(result.targets.table)),
            result.target_list.table.filter(REPORTED).head(MOST_TARGETS),
            TARGET_STYLES,
        )
    ]
    if result.parcels:
        ranked.append(
            Tabular(tr("Polygons by their mean score."), result.parcels.table.iloc[:MOST_TARGETS, :9], TARGET_STYLES)
        )
    others = [key for key in ("difference", result.study.validation.mapped) if key and key in maps]
    leading = [
        Section(tr("Map"), (drawn("posterior", DEPOSITS, TARGETS, RANKS, height=660), *map(drawn, others))),
        Section(tr("Targets"), tuple(ranked)),
    ]
    if isinstance(result, Result):
        return leading + _of_training(result)
    if result.study.saved_model:
        return [*leading, Section(tr("Uncertainty"), (drawn("uncertainty"), drawn("unfamiliar")))]
    layers = [drawn(f"layer:{layer.name}", height=360) for layer in result.stack.layers[:MOST_LAYERS_DRAWN]]
    return [*leading, Section(tr("Layers"), (*_only_some(result), *layers)), Section(tr("Method"), (FUZZY_METHOD,))]


def _only_some(result: ScoredMap) -> list[str]:
    count = len(result.stack.layers)
    said = tr("The charts show {shown} of the {count} layers.", shown=MOST_LAYERS_DRAWN, count=count)
    return [said] if count > MOST_LAYERS_DRAWN else []


def _of_training(result: Result) -> list[Section]:
    layers, drawn = result.stack.layers, partial(_drawn, result)
    curves = row(*((plot().show_result(result), 1) for plot in (RocPlot, SuccessPlot, PredictionAreaPlot)))
    flagged = result.deposits.table[result.deposits.table["Status"] != Status.USED]
    flagged = flagged.assign(Status=[str(STATUS_NAMES[status]) for status in flagged["Status"]])
    by_layer: list[Figure | Tabular] = []
    for at in (-result.explanation.relevance).argsort()[:MOST_LAYERS_DRAWN].tolist():
        plots = row((ResponsePlot().show_layer(result, at), 1), (ContrastPlot().show_layer(result, at), 1))
        by_layer.append(
            Figure(
                tr("{name}: the LS-SVM's response, and the contrast by weights.", name=layers[at].name),
                plots,
                height=360,
            )
        )
        table, chosen = result.weights_table(at), result.weights.layers[at].chosen
        if layers[at].categorical:
            table = table.loc[table["C/s(C)"].abs().nlargest(TABLE_ROWS).index]
        else:
            table = table[(table.index % max(1, len(table) // TABLE_ROWS) == 0) | (table.index == chosen)]
        caption = WEIGHTS[result.weights.layers[at].direction]
        if len(table) < len(layers[at].levels):
            caption = message(
                "{weights}, {shown} of {count:,} rows", weights=caption, shown=len(table), count=len(layers[at].levels)
            )
        by_layer.append(Tabular(f"{layers[at].name}: {caption}.", table, WEIGHT_STYLES))
    places = {"X": ColumnStyle(".0f"), "Y": ColumnStyle(".0f")}
    return [
        Section(
            tr("Test"),
            (
                design_text(result),
                Tabular("", result.test_table(), TEST_STYLES),
                Figure(tr("ROC, success-rate and prediction-area plots, with the threshold."), curves, 960, 330),
                drawn("folds", DEPOSITS),
                drawn("percentile", HELD_OUT),
                Tabular(
                    tr("The deposits that rank lowest when they are held out."),
                    result.deposit_table().nsmallest(TABLE_ROWS, "Held-out percentile"),
                    DEPOSIT_STYLES,
                ),
            ),
        ),
        Section(tr("Uncertainty"), (drawn("uncertainty"), drawn("unfamiliar"))),
        Section(
            tr("Weights of evidence"), (drawn("wofe_posterior", DEPOSITS, TARGETS), result.weights.independence.verdict)
        ),
        Section(
            tr("Layers"),
            (
                Tabular("", result.layer_table(), LAYER_STYLES),
                *_only_some(result),
                Figure(
                    RELEVANCE,
                    RelevancePlot().show_result(result, most=MOST_LAYERS_DRAWN),
                    height=60 + 34 * min(len(layers), 12),
                ),
                RESPONSE,
                *by_layer,
            ),
        ),
        Section(
            tr("Model"),
            (
                Tabular("", result.model_table()),
                Figure(surface_text(result), EvidencePlot().show_result(result), 640, 400),
                *([Tabular(tr("Deposits to look at."), flagged.head(MOST_TARGETS), places)] if len(flagged) else []),
            ),
        ),
        Section(tr("Method"), METHOD),
    ]
