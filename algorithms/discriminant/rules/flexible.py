"""The flexible rule: the mean of the Student-t rule's posteriors and those of a multi-class LS-SVM."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Indices, softmax
from algorithms.discriminant.rules.bayes import StudentRule
from algorithms.lssvm.classifier import Spectrum, Training
from algorithms.lssvm.kernels import Family

LANDMARKS = 200
RIDGES = (0.3, 3.0, 30.0)
SHARPNESS = 5.0
"""Turns a fitted class indicator into a score."""
FARTHEST = 5.0
LEAST_POSTERIOR = 1e-300


class KernelModel:
    """Ridge regression of the class indicators on the kernel's features. Its variables have no gap in training."""

    def __init__(self, values: Floats, labels: Indices, classes: int, variables: Indices) -> None:
        self.variables = variables
        self._centre, spread = values[:, variables].mean(axis=0), values[:, variables].std(axis=0)
        self._spread = np.where(spread > 0, spread, 1.0)
        inputs, chances = self._inputs(values), 1 / np.sqrt(np.bincount(labels)[labels])
        landmarks = np.random.default_rng(0).choice(
            len(inputs), min(LANDMARKS, len(inputs)), replace=False, p=chances / chances.sum()
        )
        training = Training(
            inputs=inputs,
            labels=np.where(labels == 0, 1.0, -1.0),
            weights=np.ones(len(inputs)),
            landmarks=landmarks,
            span=np.array([inputs.min(axis=0), inputs.max(axis=0)]),
        )
        self._spectrum = Spectrum(training, Family("blend"), float(len(variables)))
        indicators = np.eye(classes)[labels]
        self._shares, self._covariances = indicators.mean(axis=0), self._features(values).T @ indicators

    def scores(self, values: Floats, ridge: float) -> Floats:
        slopes = self._covariances / (self._spectrum.eigenvalues + ridge)[:, None]
        scores: Floats = SHARPNESS * (self._features(values) @ slopes + self._shares)
        return scores

    def _inputs(self, values: Floats) -> Floats:
        inputs: Floats = np.nan_to_num((values[:, self.variables] - self._centre) / self._spread)
        return inputs.clip(-FARTHEST, FARTHEST)

    def _features(self, values: Floats) -> Floats:
        spectrum = self._spectrum
        features: Floats = spectrum.kernel(self._inputs(values)) @ spectrum.projection - spectrum.mean
        return features


@dataclass(frozen=True, eq=False, kw_only=True)
class FlexibleRule(StudentRule):
    kernel: KernelModel
    ridge: float
    kernel_temperature: float

    def scores(self, values: Floats) -> Floats:
        return self._blended(super().scores(values), values)

    def left_out_scores(self, values: Floats, own: Indices) -> Floats:
        """Only the Student-t half leaves the sample out."""
        return self._blended(super().left_out_scores(values, own), values)

    def on(self, variables: Indices) -> StudentRule:
        return StudentRule(self.scatter, variables, self.priors, self.temperature, self.own_share, self.shrinkage)

    def _blended(self, scores: Floats, values: Floats) -> Floats:
        shares = self.scatter.counts / self.scatter.counts.sum()
        kernel = self.kernel.scores(values, self.ridge) / self.kernel_temperature + np.log(self.priors / shares)
        blended: Floats = np.log((softmax(scores) + softmax(kernel)) / 2 + LEAST_POSTERIOR)
        return blended
