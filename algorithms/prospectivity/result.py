"""What a prospectivity analysis finds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from algorithms.io.gis.crs import crs_name
from algorithms.notices import Notice
from algorithms.phrases import counted, figure, listed, percent
from algorithms.prospectivity.curves import Capture
from algorithms.prospectivity.explanation import Explanation, layer_effects
from algorithms.prospectivity.folds import Folds
from algorithms.prospectivity.grid import Grid, distance_text
from algorithms.prospectivity.learning import Plan
from algorithms.prospectivity.overlays import Overlay
from algorithms.prospectivity.parcels import Parcels
from algorithms.prospectivity.posterior import Posterior
from algorithms.prospectivity.sites import Sites
from algorithms.prospectivity.stack import Stack
from algorithms.prospectivity.study import Study
from algorithms.prospectivity.targets import Targets
from algorithms.prospectivity.validation import TITLES, Validated
from algorithms.prospectivity.weights_map import WeightsMap


@dataclass(frozen=True, eq=False)
class Performance:
    training: Capture
    """The deposits that the model was fitted to, among all ground."""
    validated: Validated
    on_sites: float | None = None
    """The AUC of the training deposits against the non-deposit sites, which is what the paper reports."""


def share_text(share: float) -> str:
    return f"{100 * share:.{2 if share < 0.095 else 3}g}\u00a0%"


@dataclass(frozen=True, eq=False)
class Result:
    study: Study
    stack: Stack
    proposed_cell: float
    deposits: Sites
    plan: Plan
    posterior: Posterior
    weights: WeightsMap
    folds: Folds
    performance: Mapping[str, Performance]
    """By the keys of TITLES."""
    explanation: Explanation
    targets: Targets
    parcels: Parcels | None
    overlays: tuple[Overlay, ...]
    notices: tuple[Notice, ...]

    @property
    def grid(self) -> Grid:
        return self.stack.grid

    def capture_text(self, top: float) -> str:
        """What the best `top` percent of the area holds. Tied cells may make the share a little different."""
        share = self.posterior.scores.cut(top / 100)[1]
        found = self.performance["lssvm"].validated.capture.within(share)
        return f"The top {share_text(share)} of the area holds {percent(found)} of unseen deposits"

    @property
    def answer(self) -> str:
        ours, theirs = self.performance["lssvm"], self.performance["wofe"]
        low, high = ours.validated.interval
        test = (
            f"Validated AUC {ours.validated.capture.auc:.2f} ({low:.2f} to {high:.2f}; "
            f"training {ours.training.auc:.2f}), against {theirs.validated.capture.auc:.2f} for weights of evidence."
        )
        if low <= 0.5:
            return f"This map is not shown to find unseen deposits better than chance. {test}"
        targets = counted(len(self.targets.table), "target")
        return f"{self.capture_text(self.study.targets.top)}; the map gives {targets}. {test}"

    def summary(self) -> dict[str, Any]:
        classifier, independence = self.posterior.fitted.classifier, self.weights.independence
        share = self.posterior.scores.cut(self.study.targets.top / 100)[1]
        return {
            "deposits_used": len(self.deposits.used),
            "cells": self.stack.cells,
            "auc": {
                key: {
                    "training": each.training.auc,
                    "validated": each.validated.capture.auc,
                    "interval": list(each.validated.interval),
                    **({} if each.on_sites is None else {"training_sites": each.on_sites}),
                }
                for key, each in self.performance.items()
            },
            "cell": self.grid.cell,
            "buffer": self.plan.buffer,
            "block": self.folds.block,
            "area_km2": self.stack.km2,
            "c": classifier.c,
            "kernel_width": classifier.width,
            "effective_parameters": classifier.effective_parameters,
            "log_evidence": classifier.log_evidence,
            "relevance": dict(zip(self.layer_table()["Layer"], self.explanation.relevance.tolist(), strict=True)),
            "agterberg_cheng": {"predicted": independence.predicted, "sd": independence.deviation, "z": independence.z},
            "top_share": share,
            "unseen_deposits_in_top": self.performance["lssvm"].validated.capture.within(share),
            "targets": len(self.targets.table),
        }

    def test_table(self, top: float | None = None) -> pd.DataFrame:
        share = self.posterior.scores.cut((top or self.study.targets.top) / 100)[1]
        rows = [
            {
                "Model": TITLES[key],
                "Validated AUC": each.validated.capture.auc,
                "95 % low": each.validated.interval[0],
                "95 % high": each.validated.interval[1],
                "Training AUC": each.training.auc,
                "AUC on the sites": each.on_sites,
                "Unseen deposits in the top": each.validated.capture.within(share),
                "Crossing": each.validated.capture.crossing,
            }
            for key, each in self.performance.items()
        ]
        return pd.DataFrame(rows).astype({"AUC on the sites": float}).dropna(axis=1, how="all")

    def layer_table(self) -> pd.DataFrame:
        layers = self.stack.layers
        return pd.DataFrame(
            {
                "Layer": [layer.name for layer in layers],
                "Kind": ["categorical" if layer.categorical else "continuous" for layer in layers],
                "Favourable by weights": [self.favourable(at) for at in range(len(layers))],
                "Relevance": self.explanation.relevance,
                "Gaps": [layer.levels.cells[-1] / self.stack.cells for layer in layers],
            }
        )

    def favourable(self, layer: int) -> str:
        """In words, the part of a layer to which weights of evidence give a positive weight."""
        evidence, weights = self.stack.layers[layer], self.weights.layers[layer]
        if weights.chosen is not None:
            exact = evidence.levels.lowest is evidence.levels.highest
            sign = "≤" if weights.direction == "ascending" else "≥" if exact else ">"
            return f"{sign} {weights.thresholds(evidence.levels)[weights.chosen]:.7g} {evidence.aligned.unit}".strip()
        best = np.argsort(-weights.weight, kind="stable")[: np.count_nonzero(weights.weight > 0)]
        return str(listed(map(evidence.label, evidence.levels.highest[best].tolist()))) or "nothing"

    def weights_table(self, layer: int) -> pd.DataFrame:
        evidence, weights = self.stack.layers[layer], self.weights.layers[layer]
        if evidence.categorical:
            first: pd.Series[Any] = pd.Series(evidence.class_labels, name="Class")
        else:
            first = pd.Series(
                weights.thresholds(evidence.levels), name="Up to" if weights.direction == "ascending" else "From"
            )
        return weights.frame(first, self.weights.unit_area)

    def model_table(self) -> pd.DataFrame:
        fitted, model, grid = self.posterior.fitted, self.study.model, self.grid
        classifier, family = fitted.classifier, self.plan.tuning.family
        kernel = {"blend": "RBF + additive", "rbf": "RBF", "polynomial": f"polynomial of degree {family.degree}"}
        barren = counted(
            len(fitted.barren), "background cell" if model.training == "background" else "non-deposit site"
        )
        rows = {
            "Kernel": kernel.get(family.name, family.name),
            "C": figure(classifier.c) + (" (typed)" if model.c else ""),
            "Kernel width σ²": "none"
            if family.name == "linear"
            else figure(classifier.width) + (" (typed)" if model.width else ""),
            "Effective parameters": figure(classifier.effective_parameters, 3),
            "Log evidence": f"{classifier.log_evidence:.2f}",
            "μ (weights) and ζ (errors)": f"{figure(classifier.mu)} and {figure(classifier.mu * classifier.c)}",
            "Trained on": f"{counted(len(self.deposits.used), 'deposit')}, {barren}",
            "Landmarks": str(len(fitted.training.landmarks)),
            "Buffer": distance_text(self.plan.buffer),
            "Study area": f"{figure(self.stack.km2)} km²",
            "Cells": f"{self.stack.cells:,} of {distance_text(grid.cell)}",
            "Coordinate system": crs_name(grid.crs),
            "Unlike the training data": f"{percent(self.posterior.unfamiliar_share, 1)} of the area",
        }
        return pd.DataFrame(rows.items(), columns=["Figure", "Value"])

    def cell_at(self, x: float, y: float) -> int | None:
        """The scored cell at map coordinates, if there is one."""
        cells = self.grid.cells_at(self.grid.to_cells(np.array([[x, y]])))
        return int(cells[0]) if cells[0] >= 0 and self.stack.inside.at(cells)[0] else None

    def cell_table(self, cell: int) -> pd.DataFrame:
        """A cell's evidence, with what each layer adds to the LS-SVM's logit and to that of weights of evidence."""
        place, layers = self.stack.places(np.array([cell])), self.stack.layers
        weights = zip(self.weights.layers, place.codes[0], strict=True)
        return pd.DataFrame(
            {
                "Layer": [layer.title for layer in layers],
                "Value": [layer.label(value) for layer, value in zip(layers, place.values[0].tolist(), strict=True)],
                "Adds": layer_effects(self.stack, self.posterior.fitted, place),
                "Weight": [np.append(layer.weight, 0)[code] for layer, code in weights],
            }
        )
