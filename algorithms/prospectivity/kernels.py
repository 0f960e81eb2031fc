"""Kernels between inputs and a fixed set of landmarks."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]
KernelName = Literal["blend", "rbf", "linear", "polynomial"]
STEPS = 512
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
        count, dtype = landmarks.shape[1], landmarks.dtype
        # One product gives the whole exponent: x is extended by |x|² and 1.
        constant = -(landmarks**2).sum(axis=1) / 2 + width * np.log(0.5 if family.name == "blend" else 1)
        self._exponent = (np.vstack([landmarks.T, np.full(len(landmarks), -0.5), constant]) / width).astype(dtype)
        if family.name == "blend":
            self._step = (np.maximum(span[1] - span[0], 1e-6) / (STEPS - 1)).astype(dtype)
            self._start = (span[0] - self._step / 2).astype(dtype)
            apart = np.arange(STEPS, dtype=dtype)[:, None] - self._steps_of(landmarks).T[:, None, :].astype(dtype)
            exponent = apart * apart * (-count / (2 * width) * self._step**2).astype(dtype)[:, None, None]
            self._table = (_exp(exponent) / (2 * count)).reshape(-1, len(landmarks))

    def __call__(self, inputs: Array) -> Array:
        """(n, m) for inputs (n, d)."""
        if self.family.name in ("linear", "polynomial"):
            return self._of_products(inputs @ self.landmarks.T)
        rows, count = inputs.shape
        extended = np.ones((rows, count + 2), inputs.dtype, order="F")
        extended[:, :count], extended[:, count] = inputs, np.einsum("ij,ij->i", inputs, inputs)
        values = _exp(extended @ self._exponent)
        if self.family.name == "blend":
            entries = (self._steps_of(inputs) + np.arange(count, dtype=np.int32) * STEPS).ravel()
            starts = np.arange(0, len(entries) + 1, count, dtype=np.int32)
            picks = csr_array((np.ones(len(entries), inputs.dtype), entries, starts), (rows, len(self._table)))
            values += picks @ self._table
        return values

    def with_itself(self, inputs: Array) -> Array | float:
        return self._of_products((inputs**2).sum(axis=1)) if self.family.name in ("linear", "polynomial") else 1.0

    def _of_products(self, products: Array) -> Array:
        if self.family.name == "linear":
            return np.asarray(products / self.landmarks.shape[1])
        return np.asarray((1 + products / self.width) ** self.family.degree)

    def _steps_of(self, inputs: Array) -> NDArray[np.int32]:
        return np.asarray(np.clip((inputs - self._start) / self._step, 0, STEPS - 1), dtype=np.int32)


def _exp(exponent: Array) -> Array:
    """In place. The floor keeps out subnormal numbers, which slow every later product."""
    return np.asarray(np.exp(np.maximum(exponent, -30, out=exponent), out=exponent))
