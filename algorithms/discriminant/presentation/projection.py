"""Samples placed on the first two canonical functions."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.data.gaps import Gaps, inverse
from algorithms.discriminant.data.rows import rows_by_code, thinned
from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.rules.canonical import Canonical, canonical_functions
from algorithms.discriminant.rules.model import FittedStage

POINTS = 1_200
RADIUS_95 = float(np.sqrt(-2 * np.log(0.05)))
LANE = 0.3
"""With a single function each class gets a lane, and its samples are strewn this far to either side."""


@dataclass(frozen=True, eq=False)
class Plane:
    functions: Canonical

    @property
    def dimensions(self) -> int:
        return min(2, len(self.functions.eigenvalues))

    def place(self, values: Floats, branches: Indices, rows: Indices) -> Floats:
        """(n, 2). A sample's place across its lane follows from its row, so that it stays put from step to step."""
        strewn = np.column_stack([rows * 0.754877666 % 1, rows * 0.569840291 % 1]) * 2 - 1
        points: Floats = strewn * LANE + np.outer(branches, [0, 1])
        points[:, : self.dimensions] = self.functions.scores(self._completed(values))[:, :2]
        return points

    def _completed(self, values: Floats) -> Floats:
        """A gap is drawn at what the sample's other values suggest, whatever its class."""
        scatter, variables = self.functions.scatter, self.functions.variables
        deviations = (values[:, variables] - scatter.centre[variables]) / scatter.spread[variables]
        if not np.isnan(deviations).any():
            return values
        offsets = scatter.offsets[:, variables] / scatter.spread[variables]
        total = scatter.correlation[np.ix_(variables, variables)] + offsets.T * scatter.counts @ offsets
        filled, completed = Gaps(np.isnan(deviations)).under(inverse(total)).completed(deviations), values.copy()
        completed[:, variables] = scatter.centre[variables] + filled * scatter.spread[variables]
        return completed

    def ellipses(self) -> Floats:
        """(g, points, 2): outlines that hold 95 % of each class, were it normal."""
        count, used = len(self.functions.scatter.counts), self.dimensions
        centres = np.outer(np.arange(count), [0.0, 1.0])
        spreads = np.tile(np.eye(2) * (1.45 * LANE / RADIUS_95) ** 2, (count, 1, 1))
        centres[:, :used] = self.functions.centroids[:, :2]
        spreads[:, :used, :used] = self.functions.covariances[:, :2, :2] * (1 if used == 2 else (1.96 / RADIUS_95) ** 2)
        values, vectors = np.linalg.eigh(spreads)
        angles = np.linspace(0, 2 * np.pi, 49)
        circle = RADIUS_95 * np.column_stack([np.cos(angles), np.sin(angles)])
        outlines: Floats = centres[:, None] + (circle * np.sqrt(np.maximum(values, 0))[:, None]) @ vectors.mT
        return outlines


class Projection:
    """A stage's samples, thinned to what can be drawn in a frame, and the plane of each of its steps."""

    def __init__(self, sample: Sample, node: FittedStage) -> None:
        self.node = node
        members = rows_by_code(node.branch_of[sample.labels] + 1, len(node.branches) + 1)[1:]
        total = sum(map(len, members))
        self.positions = np.concatenate([thinned(rows, max(30, POINTS * len(rows) // total)) for rows in members])
        self.hidden = total - len(self.positions)
        self.values, self.rows = sample.values[self.positions], sample.rows[self.positions]
        self.branches = node.branch_of[sample.labels[self.positions]]
        self._adopted = canonical_functions(node.rule.scatter, node.selected)

    def plane(self, step: int) -> Plane:
        """Facing the same way as the adopted step's."""
        return Plane(canonical_functions(self.node.rule.scatter, self.node.steps[step].variables, self._adopted))
