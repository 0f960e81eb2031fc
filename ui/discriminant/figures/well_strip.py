"""One well's curves, ratios, posteriors and classes as the tracks of a log strip."""

import numpy as np

from algorithms.discriminant.frontend import WellLog
from algorithms.messages import tr
from ui.discriminant.figures.palette import hues
from ui.plots.log_strip import ClassTrack, CurveTrack, LogStrip
from ui.plots.names import short_names
from ui.widgets.theme import colours


def show_well(strip: LogStrip, log: WellLog) -> None:
    short = dict(zip(log.candidates, short_names(log.candidates), strict=True))
    curves = [CurveTrack(short[name], values, colours().text) for name, values in log.curves.items()]
    curves += [CurveTrack(short[name], values, colours().accent) for name, values in log.ratios.items()]
    # Across the track, each class takes its share of the width.
    edges = np.cumsum(log.posteriors, axis=1)[:, :-1, None] < np.linspace(0.005, 0.995, 100)
    unlike = log.classes == len(log.class_names)
    shares = np.where(((log.classes < 0) | unlike)[:, None], -1, edges.sum(axis=1))
    classes = [
        ClassTrack(tr("Posterior"), shares, width=1.4, scale=("0", "1")),
        ClassTrack(tr("Class"), log.classes[:, None]),
    ]
    if np.any(log.truth >= 0):
        classes.append(ClassTrack(tr("Label"), np.maximum(log.truth, -1)[:, None]))
    strip.show_tracks(
        log.depths,
        log.depth_label,
        curves=curves,
        classes=classes,
        class_names=log.class_names,
        hues=hues(log.class_names),
        bases=log.bases,
        other=tr("Unlike every class") if unlike.any() else "",
    )
