"""Synthetic accident registers of any size."""

from pathlib import Path

import numpy as np
import pandas as pd

from algorithms.folders import own_folder


def register(rows: int, variables: int, seed: int = 0) -> Path:
    """A table of codes from a random sparse network, in shuffled columns. `harm` depends on four of them."""
    random = np.random.default_rng(seed)
    sizes, columns = random.integers(2, 4, variables - 1), []
    for node, size in enumerate(sizes):
        parents = random.choice(np.arange(max(0, node - 8), node), min(node, random.integers(1, 3)), replace=False)
        below = np.cumsum(random.dirichlet([0.8] * size, sizes[parents].tolist()), axis=-1)
        cuts = below[tuple(columns[parent] for parent in parents)][..., :-1]
        columns.append((random.random((rows, 1)) > cuts).sum(axis=-1).astype(np.int8))
    odds = -4 + sum(0.7 * columns[at] for at in (-1, -3, -5, -8))
    frame = pd.DataFrame({f"v{node}": columns[node] for node in random.permutation(len(columns))})
    path = own_folder("benchmarks") / f"synthetic_{rows}_{variables}.csv"
    frame.assign(harm=(random.random(rows) < 1 / (1 + np.exp(-odds))).astype(np.int8)).to_csv(path, index=False)
    return path
