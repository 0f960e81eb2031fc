"""What a prospectivity analysis finds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import shapely

from algorithms.io.gis.crs import crs_name
from algorithms.messages import Message, heading, plural, sentences, tr
from algorithms.phrases import figure, listed, percent, quoted
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.grid.cells import distance_text
from algorithms.prospectivity.grid.features import shapes_on
from algorithms.prospectivity.models.learning import FittedModel, Plan
from algorithms.prospectivity.scored import ScoredMap, share_text
from algorithms.prospectivity.scoring.explanation import Explanation, layer_effects
from algorithms.prospectivity.scoring.posterior import Posterior
from algorithms.prospectivity.scoring.ranking import RankedMap
from algorithms.prospectivity.scoring.weights_map import WeightsMap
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


@dataclass(frozen=True, eq=False)
class Doubt:
    """Layers that look made from the deposits, and the test without them; None if they are all the evidence."""

    layers: tuple[str, ...]
    without: Validated | None


@dataclass(frozen=True, eq=False)
class Result(ScoredMap):
    """A scored and validated prospectivity map.

    Attributes
    ----------
    answer
        The finding, in sentences.
    targets : Targets
        The best ground; `targets.table` ranks it.
    target_list : TargetList
        `target_list.table` adds each target's reasons, notes, longitude and latitude, in the export system.
    fitted
        The model without its training sites. To map other ground with it, see `write_model`.
    notices : tuple[Notice, ...]
        What was done to the data, and what limits the answer.
    """

    deposits: Sites
    plan: Plan
    posterior: Posterior
    weights: WeightsMap
    folds: Folds
    performance: Mapping[str, Performance]
    """By each learner's key."""
    explanation: Explanation
    location: Performance
    """Of nearness to the training deposits, with no evidence."""
    doubt: Doubt | None
    other_map: RankedMap | None
    """Of the compared model that `validation.mapped` names."""

    @property
    def fitted(self) -> FittedModel:
        return self.posterior.fitted.alone(self.stack)

    def success_text(self, top: float) -> str:
        """What the best `top` percent of the area holds. Tied cells may make the share a little different."""
        share = self.scores.cut(top / 100)[1]
        found, low, high = self.performance["lssvm"].validated.capture(share)
        return tr(
            "The top {share_text} of the area holds {found} of unseen deposits ({low:.0f} to {high:.0f})",
            share_text=share_text(share),
            found=percent(found),
            low=100 * low,
            high=100 * high,
        )

    @cached_property
    def capture(self) -> tuple[float, float, float]:
        """The share of unseen deposits in ground chosen as the targets are, with its 95 % interval."""
        limits, validated = self.study.targets, self.performance["lssvm"].validated
        allowed = (validated.apart >= limits.away).astype(float) * self.targets.large_enough
        if limits.tenements:
            held = shapely.STRtree(shapes_on(self.grid, limits.tenements))
            within = held.query(shapely.points(self.grid.centres(self.deposits.used.cells)), "intersects")[0]
            allowed *= np.isin(np.arange(len(self.deposits.used)), within)
        return validated.capture(self.scores.cut(limits.top / 100)[1], allowed)

    @property
    def answer(self) -> str:
        ours, (found, low, high) = self.performance["lssvm"].validated, self.capture
        if self.doubt:
            return self._question(self.doubt)
        if ours.beats_location:
            verdict = tr("The evidence predicts deposits beyond nearness to known ones.")
        elif ours.interval[0] > 0.5:
            verdict = tr("The evidence is not shown to predict deposits beyond nearness to known ones.")
        else:
            verdict = tr("This map is not shown to find unseen deposits better than chance, nor than location alone.")
        capture = tr(
            "The top {share} of the area held {found} of unseen deposits ({low:.0f} to {high:.0f}).",
            share=share_text(self.target_share),
            found=percent(found),
            low=100 * low,
            high=100 * high,
        )
        ordinary = tr(
            "Validated AUC {auc:.2f}, against {location:.2f} for location alone.",
            auc=ours.success_rate.auc,
            location=self.location.validated.success_rate.auc,
        )
        return str(sentences(verdict, capture, matched_text(ours), ordinary, self.targets_text, *self.comparisons()))

    def _question(self, doubt: Doubt) -> str:
        ours = self.performance["lssvm"].validated
        question = plural(
            "Was {layers} made from the known deposits? It fits them so closely that the test may be worthless.",
            "Were {layers} made from the known deposits? They fit them so closely that the test may be worthless.",
            len(doubt.layers),
            layers=quoted(doubt.layers),
        )
        figures = tr("Validated AUC {auc:.2f}, with no other evidence to test.", auc=ours.success_rate.auc)
        if doubt.without:
            figures = tr(
                "Validated AUC {auc:.2f} with, and {other:.2f} without; distance-matched, {matched:.2f} and "
                "{other_matched:.2f}.",
                auc=ours.success_rate.auc,
                other=doubt.without.success_rate.auc,
                matched=ours.matched,
                other_matched=doubt.without.matched,
            )
        remedy = tr("If so, switch the layer off; if not, mark it as independent in its details.")
        return str(sentences(question, figures, remedy))

    @property
    def test(self) -> Validated:
        return self.performance["lssvm"].validated

    def summary(self) -> dict[str, Any]:
        classifier, independence = self.posterior.fitted.classifier, self.weights.independence
        share = self.posterior.scores.cut(self.study.targets.top / 100)[1]
        return {
            **super().summary(),
            "auc": {
                key: {
                    "training": each.training.auc,
                    **each.validated.summary(),
                    **({} if each.on_sites is None else {"training_sites": each.on_sites}),
                }
                for key, each in {**self.performance, "location": self.location}.items()
            },
            "buffer": self.plan.buffer,
            "block": self.folds.block,
            "c": classifier.c,
            "kernel_width": classifier.width,
            "effective_parameters": classifier.effective_parameters,
            "log_evidence": classifier.log_evidence,
            "relevance": dict(zip(self.layer_table()["Layer"], self.explanation.relevance.tolist(), strict=True)),
            "agterberg_cheng": {"predicted": independence.predicted, "sd": independence.deviation, "z": independence.z},
            "unseen_deposits_in_top": self.performance["lssvm"].validated.success_rate.within(share),
            "unseen_deposits_in_targets": self.capture[0],
            "unseen_deposits_interval": list(self.capture[1:]),
            "beats_location": self.performance["lssvm"].validated.beats_location and not self.doubt,
            "suspect_layers": list(self.doubt.layers if self.doubt else ()),
        }

    def test_table(self, top: float | None = None) -> pd.DataFrame:
        share = self.posterior.scores.cut((top or self.study.targets.top) / 100)[1]
        rows = [
            {
                heading("Model"): str(each.title),
                heading("Validated AUC"): each.validated.success_rate.auc,
                heading("95 % low"): each.validated.interval[0],
                heading("95 % high"): each.validated.interval[1],
                heading("Matched AUC"): each.validated.matched,
                heading("Matched low"): each.validated.matched_interval[0],
                heading("Matched high"): each.validated.matched_interval[1],
                heading("Training AUC"): each.training.auc,
                heading("AUC on the sites"): each.on_sites,
                heading("Unseen deposits in the top"): each.validated.success_rate.within(share),
                heading("Crossing"): each.validated.success_rate.crossing,
            }
            for each in (*self.performance.values(), self.location)
        ]
        return pd.DataFrame(rows).astype({heading("AUC on the sites"): float}).dropna(axis=1, how="all")

    def deposit_table(self) -> pd.DataFrame:
        """Each deposit's percentile among the ground held out with it, and on the map that it helped to train."""
        table = self.deposits.table.assign(**{heading("Name"): self.deposits.names})[self.deposits.kept]
        table[heading("Held-out percentile")] = self.test.percentiles
        table[heading("Percentile on the map")] = self.scores.percentile(self.scores.logit.at(self.deposits.used.cells))
        return table[["Row", "Name", "Held-out percentile", "Percentile on the map", "X", "Y"]].reset_index(drop=True)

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

    def cell_table(self, cell: int) -> pd.DataFrame:
        """A cell's evidence, with what each layer adds to the LS-SVM's logit and to that of weights of evidence."""
        place, layers = self.stack.places(np.array([cell])), self.stack.layers
        weights = zip(self.weights.layers, place.codes[0], strict=False)
        return pd.DataFrame(
            {
                heading("Layer"): [layer.title for layer in layers],
                heading("Value"): [
                    layer.label(value) for layer, value in zip(layers, place.values[0].tolist(), strict=True)
                ],
                heading("Adds"): layer_effects(self.stack, self.posterior.fitted, place)[0],
                heading("Weight"): [np.append(layer.weight, 0)[code] for layer, code in weights],
            }
        )


def matched_text(validated: Validated) -> str:
    if np.isnan(validated.matched):
        return tr("There is too little ground around the deposits for a distance-matched AUC.")
    low, high = validated.matched_interval
    return tr(
        "Distance-matched AUC {auc:.2f} ({low:.2f} to {high:.2f}; 0.5 is luck).",
        auc=validated.matched,
        low=low,
        high=high,
    )


def _parameter(value: float, *, typed: bool) -> str:
    return tr("{value} (typed)", value=figure(value)) if typed else figure(value)
