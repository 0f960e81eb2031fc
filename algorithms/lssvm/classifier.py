"""The weighted, fixed-size least-squares SVM, with three levels of Bayesian inference.

Van Gestel, Suykens, Lanckriet, Lambrechts, De Moor and Vandewalle 2002, Neural Computation 14, 1115-1147.
Level 1 gives the weights, level 2 the constant C, level 3 the kernel's width.

Fitting and testing are in double precision. In single, each of BLAS's routines rounds in its own way, which parts
tied scores, moves C in its fifth digit, and can tip a percentage in the answer.
"""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from algorithms.arrays import Array, Floats, Indices
from algorithms.lssvm.kernels import Family, Kernel

C_RANGE = (1e-3, 1e4)
WIDTH_RANGE = (2.0**-7, 2.0**7)
"""Of σ² for each input."""
HYPERPRIOR_SPREAD = 1.5
RBF = Family("rbf")
KERNEL_VALUES_AT_ONCE = 120_000
_FIGURES = (
    "c",
    "width",
    "log_evidence",
    "mu",
    "effective_parameters",
    "class_means",
    "noise",
    "prior_logit",
    "_bias",
    "_offsets",
)


@dataclass(frozen=True, eq=False)
class Training:
    inputs: Array
    """(n, d), z-scored. Single precision asks for a model that is quick to tune, and steady enough to map in it."""
    labels: Floats
    """+1 for a deposit, -1 otherwise."""
    weights: Floats
    landmarks: Indices
    """Rows of `inputs`. With every row a landmark, the model is the ordinary LS-SVM."""
    span: Array
    """(2, d): the least and greatest value that each input can take."""


class Spectrum:
    """All that levels 1 and 2 need, from two eigendecompositions for one kernel width."""

    def __init__(self, training: Training, family: Family, width: float) -> None:
        inputs, weights = training.inputs, training.weights
        self.kernel = Kernel(family, width, inputs[training.landmarks].astype(float), training.span)
        values = self.kernel(inputs)
        sizes, axes = np.linalg.eigh(values[training.landmarks])
        kept = sizes > sizes[-1] * (1e-12 if inputs.dtype == np.float64 else 1e-6)
        nystrom = axes[:, kept] / np.sqrt(sizes[kept])
        self.count = float(weights.sum())
        self.mean_label = float(weights @ training.labels / self.count)
        mean, roots = weights @ values / self.count, np.sqrt(weights)
        values -= mean
        values *= roots[:, None]
        if inputs.dtype == np.float64:
            # Landmarks as near alike as these may be would lose every digit in a scatter of the kernel's values.
            features = values @ nystrom
            scatter = features.T @ features
        else:
            scatter = nystrom.T @ (values.T @ values) @ nystrom
        eigenvalues, rotation = np.linalg.eigh(scatter)
        self.eigenvalues, self.projection = np.maximum(eigenvalues, 0), nystrom @ rotation
        self.mean, self.covariances = np.array([mean, (roots * training.labels) @ values]) @ self.projection
        self.label_scatter = self.count * (1 - self.mean_label**2)

    def residual(self, c: Floats) -> Floats:
        fitted = (self.covariances**2 / (self.eigenvalues + 1 / c[:, None])).sum(axis=1)
        return np.asarray(np.maximum(self.label_scatter - fitted, 1e-9 * self.label_scatter))

    def log_evidence(self, c: Floats) -> Floats:
        freedom = self.count - 1
        cost = np.log1p(c[:, None] * self.eigenvalues).sum(axis=1) + freedom * np.log(self.residual(c) / 2)
        return np.asarray(-(cost + freedom * (1 + math.log(4 * math.pi / freedom)) + math.log(self.count)) / 2)


@dataclass(frozen=True)
class Scores:
    latent: Array
    variance_plus: Array
    variance_minus: Array
    """Of the latent value about each class's mean."""
    logit: Array
    """Of the moderated posterior."""


class Classifier:
    """Level 1 for a given C, and the moderated posterior."""

    def __init__(self, training: Training, spectrum: Spectrum, c: float) -> None:
        self.kernel, self.c, self.width = spectrum.kernel, c, spectrum.kernel.width
        self.log_evidence = float(spectrum.log_evidence(np.array([c]))[0])
        self.mu = (spectrum.count - 1) / (c * float(spectrum.residual(np.array([c]))[0]))
        left = 1 / (1 + c * spectrum.eigenvalues)
        self.effective_parameters = 1 + float((1 - left).sum())
        slopes = spectrum.covariances * c * left
        self._bias = float(spectrum.mean_label - spectrum.mean @ slopes)

        deposit, weights = training.labels > 0, training.weights
        features = self.kernel(training.inputs) @ spectrum.projection
        centres = np.array([np.average(features[side], axis=0, weights=weights[side]) for side in (deposit, ~deposit)])
        self.class_means = (centres @ slopes + self._bias).tolist()
        scatter = weights @ (features @ slopes + self._bias - np.where(deposit, *self.class_means)) ** 2
        self.noise = max(float(scatter) / max(spectrum.count - self.effective_parameters, 1), 1e-4)
        self.prior_logit = math.log(weights[deposit].sum() / weights[~deposit].sum())
        # Expanding (φ - m)'(I + C H)⁻¹(φ - m) - |φ|² lets one product give the latent value and both variances.
        columns = np.column_stack([slopes, (-2 * left * centres).T, np.diag(np.sqrt(1 - left))])
        self._readout, self._single = spectrum.projection @ columns, bool(training.inputs.dtype == np.float32)
        self._offsets = (left * centres**2).sum(axis=1).tolist()

    def as_data(self) -> dict[str, Any]:
        """Numbers, texts and lists of them."""
        kernel = self.kernel
        return {
            **{name.lstrip("_"): np.asarray(getattr(self, name)).tolist() for name in _FIGURES},
            "family": [kernel.family.name, kernel.family.degree],
            "single": self._single,
            "landmarks": kernel.landmarks.tolist(),
            "span": kernel.span.tolist(),
            "readout": self._readout.tolist(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        made = cls.__new__(cls)
        made._single = bool(data["single"])
        vars(made).update({name: np.asarray(data[name.lstrip("_")], float).tolist() for name in _FIGURES})
        landmarks, span, made._readout = (np.array(data[name], float) for name in ("landmarks", "span", "readout"))
        made.kernel = Kernel(Family(*data["family"]), made.width, landmarks, span)
        return made

    @cached_property
    def for_maps(self) -> Self:
        """The same model in single precision if it allows that, which halves the time for a map."""
        if not self._single:
            return self
        kernel, single = self.kernel, copy(self)
        single.kernel = Kernel(kernel.family, kernel.width, kernel.landmarks.astype(np.float32), kernel.span)
        single._readout = self._readout.astype(np.float32)
        return single

    def score(self, inputs: Array) -> Scores:
        """For inputs (n, d), encoded as those of the training."""
        inputs = inputs.astype(self._readout.dtype, copy=False)
        sums = np.empty((4, len(inputs)), inputs.dtype)
        step = max(256, KERNEL_VALUES_AT_ONCE // len(self.kernel.landmarks))
        for start in range(0, len(inputs), step):
            products = self.kernel(inputs[start : start + step]) @ self._readout
            sums[:3, start : start + step] = products[:, :3].T
            np.einsum("ij,ij->i", products[:, 3:], products[:, 3:], out=sums[3, start : start + step])
        latent, unexplained = sums[0] + self._bias, self.kernel.with_itself(inputs) - sums[3]
        plus, minus = (np.maximum(unexplained + sums[1 + at] + self._offsets[at], 0) / self.mu for at in (0, 1))
        wide_plus, wide_minus = plus + self.noise, minus + self.noise
        misfit = (latent - self.class_means[1]) ** 2 / wide_minus - (latent - self.class_means[0]) ** 2 / wide_plus
        return Scores(latent, plus, minus, self.prior_logit + (misfit - np.log(wide_plus / wide_minus)) / 2)


@dataclass(frozen=True)
class Tuning:
    """What is fixed, and how the rest is inferred."""

    family: Family = RBF
    c: float | None = None
    width: float | None = None
    hyperprior: bool = True

    def merit(self, spectrum: Spectrum, c: Floats) -> Floats:
        """What levels 2 and 3 maximise: the log evidence, plus the log hyperprior."""
        width = spectrum.kernel.width / spectrum.kernel.landmarks.shape[1]
        penalty = (np.log(c) ** 2 + math.log(width) ** 2) / (2 * HYPERPRIOR_SPREAD**2)
        return np.asarray(spectrum.log_evidence(c) - self.hyperprior * penalty)


def fit(training: Training, tuning: Tuning, pause: Callable[[], object] = lambda: None) -> Classifier:
    """`pause` is called between widths, and may raise to cancel."""

    @cache
    def at_width(log_width: float) -> tuple[float, float, Spectrum]:
        pause()
        spectrum = Spectrum(training, tuning.family, math.exp(log_width))
        c = tuning.c or _best_c(lambda c: tuning.merit(spectrum, c))
        return float(tuning.merit(spectrum, np.array([c]))[0]), c, spectrum

    count = training.inputs.shape[1]
    if tuning.width or tuning.family.name == "linear":
        best = math.log(tuning.width or count)
    else:
        rounds = 4 if training.inputs.dtype == np.float64 else 1
        ladder = np.log(count * np.geomspace(*WIDTH_RANGE, 15)).tolist()
        # The hyperprior makes the far widths unlikely, so they are tried only if the best is at an end.
        first = (7, 10) if tuning.hyperprior else (0, len(ladder))
        best = _summit(lambda log_width: at_width(log_width)[0], ladder, first, rounds)
    _, c, spectrum = at_width(best)
    return Classifier(training, spectrum, c)


def _best_c(merit: Callable[[Floats], Floats]) -> float:
    """A grid, narrowed once, and then a parabola's vertex: the evidence has plateaus that would stall a gradient."""
    low, high = np.log(C_RANGE)
    for _ in range(2):
        tried = np.linspace(low, high, 41)
        merits = merit(np.exp(tried))
        best = int(np.argmax(merits))
        low, high = tried[max(best - 1, 0)], tried[min(best + 1, 40)]
    if not 0 < best < 40:
        return math.exp(tried[best])
    before, at, after = merits[best - 1 : best + 2]
    return math.exp(tried[best] + (high - low) / 4 * (after - before) / max(2 * at - before - after, 1e-12))


def _summit(merit: Callable[[float], float], ladder: list[float], first: tuple[int, int], rounds: int) -> float:
    """The best of a ladder, improved by the vertex of the parabola through the best point and its neighbours."""
    start, stop = first
    while start > 0 and max(ladder[start:stop], key=merit) == ladder[start]:
        start -= 1
    while stop < len(ladder) and max(ladder[start:stop], key=merit) == ladder[stop - 1]:
        stop += 1
    tried = ladder[start:stop]
    for _ in range(rounds):
        best = int(np.argmax([merit(point) for point in tried]))
        if not 0 < best < len(tried) - 1:
            break
        points = np.array(tried[best - 1 : best + 2])
        bend, slope, _ = np.polyfit(points - points[1], [merit(point) for point in points.tolist()], 2)
        if bend > -1e-9 or abs(slope / bend) < 1e-3:
            break
        tried = sorted([*tried, float(points[1] - slope / (2 * bend))])
    return max(tried, key=merit)
