"""What a prospectivity analysis finds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from algorithms.io.gis.crs import crs_name
from algorithms.messages import Message, heading, plural, tr
from algorithms.notices import Notice
from algorithms.phrases import figure, listed, percent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.grid.cells import Grid, distance_text
from algorithms.prospectivity.grid.overlays import Overlay
from algorithms.prospectivity.models.learning import FittedModel, Plan
from algorithms.prospectivity.scoring.explanation import Explanation, layer_effects
from algorithms.prospectivity.scoring.posterior import Posterior
from algorithms.prospectivity.scoring.weights_map import WeightsMap
from algorithms.prospectivity.study import Study
from algorithms.prospectivity.targets.finding import Targets
from algorithms.prospectivity.targets.parcels import Parcels
from algorithms.prospectivity.validation.curves import SuccessRateCurve
from algorithms.prospectivity.validation.folds import Folds
from algorithms.prospectivity.validation.held_out import Validated


@dataclass(frozen=True, eq=False)
class Performance:
    title: Message
    training: SuccessRateCurve
    """The deposits that the model was fitted to, among all ground."""
    validated: Validated
    on_sites: float | None = None
    """The AUC of the training deposits against the non-deposit sites, which is what the paper reports."""


def share_text(share: float) -> str:
    return f"{100 * share:.{2 if share < 0.095 else 3}g}\u00a0%"


@dataclass(frozen=True, eq=False)
class Result:
    """A scored and validated prospectivity map.

    Attributes
    ----------
    answer
        The finding, in sentences.
    targets : Targets
        The best ground; `targets.table` ranks it.
    fitted
        The model alone, to score other ground.
    notices : tuple[Notice, ...]
        What was done to the data, and what limits the answer.
    """

    study: Study
    stack: Stack
    proposed_cell: float
    deposits: Sites
    plan: Plan
    posterior: Posterior
    weights: WeightsMap
    folds: Folds
    performance: Mapping[str, Performance]
    """By each learner's key."""
    explanation: Explanation
    targets: Targets
    parcels: Parcels | None
    overlays: tuple[Overlay, ...]
    notices: tuple[Notice, ...]

    @property
    def grid(self) -> Grid:
        return self.stack.grid

    @property
    def fitted(self) -> FittedModel:
        return self.posterior.fitted.alone(self.stack)

    def success_text(self, top: float) -> str:
        """What the best `top` percent of the area holds. Tied cells may make the share a little different."""
        share = self.posterior.scores.cut(top / 100)[1]
        found = self.performance["lssvm"].validated.success_rate.within(share)
        return tr(
            "The top {share_text} of the area holds {found} of unseen deposits",
            share_text=share_text(share),
            found=percent(found),
        )

    @property
    def answer(self) -> str:
        ours, theirs = self.performance["lssvm"], self.performance["wofe"]
        low, high = ours.validated.interval
        test = tr(
            "Validated AUC {auc:.2f} ({low:.2f} to {high:.2f}; training {training:.2f}), against {weights:.2f} "
            "for weights of evidence.",
            auc=ours.validated.success_rate.auc,
            low=low,
            high=high,
            training=ours.training.auc,
            weights=theirs.validated.success_rate.auc,
        )
        if low <= 0.5:
            return tr("This map is not shown to find unseen deposits better than chance. {test}", test=test)
        targets = plural("{count} target", "{count:,} targets", len(self.targets.table))
        return tr(
            "{success_text}; the map gives {targets}. {test}",
            success_text=self.success_text(self.study.targets.top),
            targets=targets,
            test=test,
        )

    def summary(self) -> dict[str, Any]:
        classifier, independence = self.posterior.fitted.classifier, self.weights.independence
        share = self.posterior.scores.cut(self.study.targets.top / 100)[1]
        return {
            "deposits_used": len(self.deposits.used),
            "cells": self.stack.cells,
            "auc": {
                key: {
                    "training": each.training.auc,
                    "validated": each.validated.success_rate.auc,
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
            "unseen_deposits_in_top": self.performance["lssvm"].validated.success_rate.within(share),
            "targets": len(self.targets.table),
        }

    def test_table(self, top: float | None = None) -> pd.DataFrame:
        share = self.posterior.scores.cut((top or self.study.targets.top) / 100)[1]
        rows = [
            {
                heading("Model"): str(each.title),
                heading("Validated AUC"): each.validated.success_rate.auc,
                heading("95 % low"): each.validated.interval[0],
                heading("95 % high"): each.validated.interval[1],
                heading("Training AUC"): each.training.auc,
                heading("AUC on the sites"): each.on_sites,
                heading("Unseen deposits in the top"): each.validated.success_rate.within(share),
                heading("Crossing"): each.validated.success_rate.crossing,
            }
            for each in self.performance.values()
        ]
        return pd.DataFrame(rows).astype({heading("AUC on the sites"): float}).dropna(axis=1, how="all")

    def layer_table(self) -> pd.DataFrame:
        layers = self.stack.layers
        return pd.DataFrame(
            {
                heading("Layer"): [layer.name for layer in layers],
                heading("Kind"): [tr("categorical") if layer.categorical else tr("continuous") for layer in layers],
                heading("Favourable by weights"): [self.favourable(at) for at in range(len(layers))],
                heading("Relevance"): self.explanation.relevance,
                heading("Gaps"): [layer.levels.cells[-1] / self.stack.cells for layer in layers],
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
        return str(listed(map(evidence.label, evidence.levels.highest[best].tolist()))) or tr("nothing")

    def weights_table(self, layer: int) -> pd.DataFrame:
        evidence, weights = self.stack.layers[layer], self.weights.layers[layer]
        if evidence.categorical:
            first: pd.Series[Any] = pd.Series(evidence.class_labels, name=heading("Class"))
        else:
            first = pd.Series(
                weights.thresholds(evidence.levels),
                name=heading("Up to") if weights.direction == "ascending" else heading("From"),
            )
        return weights.frame(first, self.weights.unit_area)

    def model_table(self) -> pd.DataFrame:
        fitted, model, grid = self.posterior.fitted, self.study.model, self.grid
        classifier, family = fitted.classifier, self.plan.tuning.family
        kernel = {
            "blend": tr("RBF + additive"),
            "linear": tr("linear"),
            "rbf": "RBF",
            "polynomial": tr("polynomial of degree {degree}", degree=family.degree),
        }
        barren = plural("{count} non-deposit site", "{count:,} non-deposit sites", len(fitted.barren))
        if model.training == "background":
            barren = plural("{count} background cell", "{count:,} background cells", len(fitted.barren))
        rows = {
            tr("Kernel"): kernel.get(family.name, family.name),
            "C": _parameter(classifier.c, typed=bool(model.c)),
            tr("Kernel width σ²"): tr("none")
            if family.name == "linear"
            else _parameter(classifier.width, typed=bool(model.width)),
            tr("Effective parameters"): figure(classifier.effective_parameters, 3),
            tr("Log evidence"): f"{classifier.log_evidence:.2f}",
            tr("μ (weights) and ζ (errors)"): tr(
                "{mu} and {zeta}", mu=figure(classifier.mu), zeta=figure(classifier.mu * classifier.c)
            ),
            tr("Trained on"): str(
                plural(
                    "{count} deposit, {barren}", "{count:,} deposits, {barren}", len(self.deposits.used), barren=barren
                )
            ),
            tr("Landmarks"): str(len(fitted.training.landmarks)),
            tr("Buffer"): distance_text(self.plan.buffer),
            tr("Study area"): tr("{km2} km²", km2=figure(self.stack.km2)),
            tr("Cells"): tr("{cells:,} of {cell}", cells=self.stack.cells, cell=distance_text(grid.cell)),
            tr("Coordinate system"): crs_name(grid.crs),
            tr("Unlike the training data"): tr(
                "{unfamiliar_share} of the area", unfamiliar_share=percent(self.posterior.unfamiliar_share, 1)
            ),
        }
        return pd.DataFrame(rows.items(), columns=[heading("Figure"), heading("Value")])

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
                heading("Layer"): [layer.title for layer in layers],
                heading("Value"): [
                    layer.label(value) for layer, value in zip(layers, place.values[0].tolist(), strict=True)
                ],
                heading("Adds"): layer_effects(self.stack, self.posterior.fitted, place),
                heading("Weight"): [np.append(layer.weight, 0)[code] for layer, code in weights],
            }
        )


def _parameter(value: float, *, typed: bool) -> str:
    return tr("{value} (typed)", value=figure(value)) if typed else figure(value)
