"""A trained model as plain data, and its map of other ground."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.arrays import Array, Floats
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.lssvm.classifier import Classifier
from algorithms.messages import message, tr
from algorithms.names import folded
from algorithms.phrases import quoted
from algorithms.progress import Progress, silent
from algorithms.prospectivity.evidence.stack import Evidence, Places, Stack
from algorithms.prospectivity.evidence.textures import texture_of
from algorithms.prospectivity.grid.fields import Field
from algorithms.prospectivity.models.encoding import Encoding
from algorithms.prospectivity.models.learning import FittedModel, levels_at
from algorithms.prospectivity.models.training_set import Pause, Scorer, TrainingSet
from algorithms.prospectivity.scoring.posterior import Posterior, logit_and_variance
from algorithms.prospectivity.scoring.ranking import cell_by_cell
from algorithms.sources import Source

KIND = "Footwall prospectivity model 1"
BEYOND_RANGE = 0.05
"""A value this share of the trained range outside it is unlike the training, however sure the model seems."""


def model_as_text(stack: Stack, posterior: Posterior) -> str:
    fitted = posterior.fitted.alone(stack)
    encoding = fitted.encoding
    layers = [
        {
            "name": layer.name,
            "classes": layer.class_labels if layer.categorical else None,
            "ranks": layer.levels.ranks.tolist(),
            "lowest": layer.levels.lowest[0],
        }
        for layer in stack.layers
    ]
    return json.dumps(
        {
            "kind": KIND,
            "layers": layers,
            "texture_radii": [each.radius * stack.grid.cell for each in stack.textures],
            "levels": [each.tolist() for each in fitted.levels],
            "tables": [None if table is None else table[:-1].tolist() for table in encoding.tables],
            "means": encoding.means.tolist(),
            "scales": (1 / encoding.deviations).tolist(),
            "ordinary": encoding.ordinary.tolist(),
            "familiar": posterior.familiar,
            "classifier": fitted.classifier.as_data(),
        }
    )


@dataclass(frozen=True, eq=False)
class AppliedModel:
    """A saved model on the layers of another study. As a learner it learns nothing."""

    stack: Stack
    """With the model's layers, in its order, and textures measured as in its training."""
    fitted: FittedModel
    classes: tuple[Floats | None, ...]
    """For each layer of classes, the model's code for each level here and for a gap."""
    lowest: Floats
    familiar: float
    key = "saved"
    title = message("Saved model")
    needs_deposits, thread_safe = False, True

    def fit(self, training_set: TrainingSet, pause: Pause) -> Scorer:
        return lambda places: self.scores(places)[0]

    def inputs(self, places: Places) -> Array:
        codes = places.codes.T
        values = [
            own if table is None else table[code]
            for own, table, code in zip(places.values.T, self.classes, codes, strict=False)
        ]
        values += [
            np.append(each.levels.highest, np.nan)[code]
            for each, code in zip(self.stack.textures, codes[len(values) :], strict=True)
        ]
        return self.fitted.inputs(values)

    def logit(self, inputs: Array) -> Array:
        return self.fitted.encoding.averaged(lambda whole: self.fitted.classifier.score(whole).logit, inputs)

    def scores(self, places: Places) -> Array:
        """Rows of logits, of uncertainties, and of 1 where the ground is unlike the training."""
        inputs = self.inputs(places)
        logit, variance = self.fitted.encoding.averaged(partial(logit_and_variance, self.fitted.classifier), inputs)
        unlike = np.sqrt(variance) > self.familiar
        for at, values in enumerate(places.values.T):
            low, high = self.lowest[at], self.fitted.levels[at][-1]
            if self.classes[at] is None:
                unlike |= np.abs(values - (low + high) / 2) > (0.5 + BEYOND_RANGE) * (high - low)
            else:
                unlike |= np.isnan(inputs[:, at]) & ~np.isnan(values)
        return np.array([logit, np.sqrt(variance), unlike])


@stage
def apply_model(file: Source, stack: Stack) -> AppliedModel:
    try:
        data = json.loads(file.verified_path().read_bytes())
        if data["kind"] != KIND:
            raise ValueError(KIND)
        applied = _applied(data, stack)
        applied.scores(applied.stack.sample[:1])
    except ValueError, LookupError, TypeError, ArithmeticError, RecursionError:
        raise InputError(
            "'{name}' is not a prospectivity model that Footwall saved. Choose another.", name=file.name
        ) from None
    return applied


@stage
def map_applied(model: AppliedModel, progress: Progress = silent) -> tuple[Field, ...]:
    return cell_by_cell(model.stack, model.scores, 3, progress)


def _applied(data: dict[str, Any], stack: Stack) -> AppliedModel:
    saved, here = data["layers"], {layer.name: layer for layer in stack.layers}
    if lacking := [each["name"] for each in saved if each["name"] not in here]:
        raise InputError(
            "The model needs layers named {lacking}, and the study has {names}. Rename or add them.",
            lacking=quoted(lacking),
            names=quoted(here),
        )
    layers, classifier = tuple(here[each["name"]] for each in saved), Classifier.from_data(data["classifier"])
    levels, dtype = tuple(np.array(each, float) for each in data["levels"]), classifier.for_maps.kernel.landmarks.dtype
    textures = []
    for at, radius in enumerate(data["texture_radii"]):
        own = layers[at].levels
        ranks = np.array(saved[at]["ranks"])[levels_at((own.lowest + own.highest) / 2, levels[at], categorical=False)]
        textures.append(
            texture_of(at, own, None if layers[at].categorical else ranks, max(1, round(radius / stack.grid.cell)))
        )
    with np.errstate(divide="ignore"):
        encoding = Encoding(
            tables=tuple(None if table is None else np.array([*table, np.nan], dtype) for table in data["tables"]),
            means=np.array(data["means"], dtype),
            deviations=1 / np.array(data["scales"], dtype),
            ordinary=np.array(data["ordinary"], dtype),
        )
    categorical = (*(layer.categorical for layer in layers), *(False for _ in textures))
    return AppliedModel(
        stack=stack.holding(layers, tuple(textures)),
        fitted=FittedModel(
            layers=tuple(layer.name for layer in layers),
            levels=levels,
            categorical=categorical,
            encoding=encoding,
            classifier=classifier,
        ),
        classes=tuple(
            _same_classes(layer, each["classes"], codes)
            for layer, each, codes in zip(layers, saved, levels, strict=False)
        ),
        lowest=np.array([each["lowest"] for each in saved], float),
        familiar=float(data["familiar"]),
    )


def _same_classes(layer: Evidence, names: list[str] | None, codes: Floats) -> Floats | None:
    """Classes are matched by name, as two maps number the same rock differently."""
    if layer.categorical != (names is not None):
        raise InputError(
            "'{name}' must be {kind}, as it was in training. Change its kind.",
            name=layer.name,
            kind=tr("categorical") if names else tr("continuous"),
        )
    known = dict(zip(map(folded, names or ()), codes.tolist(), strict=False))
    return np.array([*(known.get(folded(label), np.nan) for label in layer.class_labels), np.nan]) if names else None
