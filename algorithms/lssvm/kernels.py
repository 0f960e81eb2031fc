"""Kernels between inputs and a fixed set of landmarks."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from algorithms.arrays import Array, Indices

KernelName = Literal["blend", "rbf", "linear", "polynomial"]
LEAST_EXPONENT = -90
"""Smaller powers of two would end as subnormal numbers, which slow every product."""
STEPS = 256
"""The additive half of the blend is a table with this many steps across each input's range."""


@dataclass(frozen=True)
class Family:
    """A kernel but for its width."""

    name: KernelName = "rbf"
    degree: int = 2


class Kernel:
    """With d inputs and width σ²:

    rbf         exp(-|x - x'|² / 2σ²)
    blend       half of that, plus the sum over inputs of exp(-d (xⱼ - x'ⱼ)² / 2σ²) / 2d
    linear      x·x' / d
    polynomial  (1 + x·x' / σ²) ^ degree
    """

    def __init__(self, family: Family, width: float, landmarks: Array, span: Array) -> None:
        """`landmarks` is (m, d) and sets the precision; `span` (2, d) holds each input's least and greatest."""
        self.family, self.width, self.landmarks = family, width, landmarks
        self.span = span
        count, dtype = landmarks.shape[1], landmarks.dtype
        # One product gives the whole exponent, in base 2: x is extended by |x|² and 1.
        constant = -(landmarks**2).sum(axis=1) / 2 + width * math.log(0.5 if family.name == "blend" else 1)
        rate = 1 / (width * math.log(2))
        self._exponent = (np.vstack([landmarks.T, np.full(len(landmarks), -0.5), constant]) * rate).astype(dtype)
        self._underflows = ((span[1] - span[0]) ** 2).sum() * rate / 2 > -LEAST_EXPONENT
        if family.name == "blend":
            # Sums of looked-up values come out alike on every processor, so single precision serves them always.
            self._step = (np.maximum(span[1] - span[0], 1e-6) / (STEPS - 1)).astype(np.float32)[:, None]
            self._start = (span[0][:, None] - self._step / 2).astype(np.float32)
            squares = np.arange(1 - STEPS, STEPS) ** 2 * (count * rate / 2 * self._step.astype(float) ** 2)
            bells = (np.exp2(np.maximum(-squares, LEAST_EXPONENT)) / (2 * count)).astype(np.float32)
            starts = STEPS - 1 - np.clip(self._steps_of(landmarks), 0, STEPS - 1)
            columns = sliding_window_view(bells, STEPS, axis=1)[np.arange(count)[:, None], starts]
            self._tables = np.ascontiguousarray(columns.transpose(0, 2, 1))

    def __call__(self, inputs: Array) -> Array:
        """(n, m) for inputs (n, d)."""
        if self.family.name in ("linear", "polynomial"):
            return self._of_products(inputs @ self.landmarks.T)
        rows, count = inputs.shape
        extended = np.ones((rows, count + 2), self.landmarks.dtype, order="F")
        extended[:, :count] = inputs
        np.einsum("ij,ij->i", extended[:, :count], extended[:, :count], out=extended[:, count])
        values: Array = extended @ self._exponent
        if self._underflows:
            np.maximum(values, LEAST_EXPONENT, out=values)
        np.exp2(values, out=values)
        if self.family.name == "blend":
            steps = self._steps_of(inputs)
            total = self._tables[0].take(steps[0], axis=0, mode="clip")
            looked_up = np.empty_like(total)
            for table, own in zip(self._tables[1:], steps[1:], strict=True):
                total += table.take(own, axis=0, out=looked_up, mode="clip")
            values += total
        return values

    def with_itself(self, inputs: Array) -> Array | float:
        return self._of_products((inputs**2).sum(axis=1)) if self.family.name in ("linear", "polynomial") else 1.0

    def _of_products(self, products: Array) -> Array:
        if self.family.name == "linear":
            return np.asarray(products / self.landmarks.shape[1])
        return np.asarray((1 + products / self.width) ** self.family.degree)

    def _steps_of(self, inputs: Array) -> Indices:
        """(d, n); one beyond the span is clipped when it is looked up."""
        return np.asarray(
            (inputs.T.astype(np.float32, copy=False) - self._start) / self._step, dtype=np.intp, order="C"
        )
