"""Filling in missing cells for learning, so that no row is dropped and no blank becomes a state."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Codes, Floats
from algorithms.causal.data.counting import tally
from algorithms.causal.data.scores import PRIOR_ROWS, family_score, probabilities
from algorithms.messages import tr
from algorithms.progress import Progress

MOST_GUIDES = 4
SHORTLIST = 10
ROWS_FOR_CHOOSING = 20_000
SWEEPS = 3


def fill_blanks(codes: Codes, sizes: Sequence[int], weights: Floats | None, seed: int, progress: Progress) -> Codes:
    """Chained draws (van Buuren 2007): a blank takes its state from the rows that match it in a few guiding columns."""
    gappy = np.flatnonzero((codes < 0).any(axis=1)).tolist()
    if not gappy:
        return codes
    random, filled = np.random.default_rng(seed), codes.copy()
    guides: dict[int, list[int]] = {column: [] for column in gappy}
    for sweep in range(SWEEPS + 1):
        for done, column in enumerate(gappy):
            progress((sweep + done / len(gappy)) / (SWEEPS + 1), tr("Filling in missing cells"))
            known = codes[column] >= 0
            if sweep == 1:
                rows = np.flatnonzero(known)
                rows = rows[:: 1 + len(rows) // ROWS_FOR_CHOOSING]
                their_weights = None if weights is None else weights[rows]
                guides[column] = _guides(filled.take(rows, axis=1), column, sizes, their_weights)
            counts = tally(filled, [*guides[column], column], sizes, known if weights is None else known * weights)
            table = probabilities(counts, PRIOR_ROWS)
            below = np.cumsum(table, axis=-1)[tuple(filled[guide][~known] for guide in guides[column])][..., :-1]
            filled[column, ~known] = (random.random((np.sum(~known), 1)) > below).sum(axis=-1)
    return filled


def _guides(codes: Codes, column: int, sizes: Sequence[int], weights: Floats | None) -> list[int]:
    def score(guides: list[int]) -> float:
        return family_score(tally(codes, [*guides, column], sizes, weights), "bic")

    guides: list[int] = []
    best = score(guides)
    candidates = [other for other in range(len(codes)) if other != column]
    while candidates and len(guides) < MOST_GUIDES:
        scores = {other: score([*guides, other]) for other in candidates}
        first, *candidates = sorted(scores, key=scores.__getitem__, reverse=True)[:SHORTLIST]
        if scores[first] <= best:
            break
        guides, best = [*guides, first], scores[first]
    return guides
