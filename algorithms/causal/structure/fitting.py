"""One node's table, counted from the records."""

from collections.abc import Sequence
from dataclasses import dataclass

from algorithms.arrays import Floats
from algorithms.causal.data.scores import PRIOR_ROWS, TIE, family_score, penalty, probabilities
from algorithms.causal.structure.additive import Additive, fit_additive, fits
from algorithms.causal.study import Reading, Score


@dataclass(frozen=True, eq=False)
class Fit:
    members: tuple[int, ...]
    """The parents that are columns, and then the node."""
    counts: Floats
    prior_rows: float
    additive: Additive | None = None

    def table(self) -> Floats:
        return self.additive.table() if self.additive else probabilities(self.counts, self.prior_rows)

    def score(self, score: Score) -> float:
        if self.additive:
            return self.additive.score(penalty(score, self.counts.sum()))
        return family_score(self.counts, score)

    def on(self, counts: Floats) -> Fit:
        """The same form of table on other counts."""
        additive = self.additive and fit_additive(counts, self.additive.coefficients)
        return Fit(self.members, counts, self.prior_rows, additive)


def fit_family(
    members: Sequence[int], counts: Floats, reading: Reading, form: str = "full", judge: Score = "bic"
) -> Fit:
    """The paper counts plainly; the causal reading adds a light prior, and may make the table additive."""
    if reading == "published":
        return Fit(tuple(members), counts, 0)
    full = Fit(tuple(members), counts, PRIOR_ROWS)
    if form == "full" or len(members) < 3 or not fits(counts.shape):
        return full
    additive = Fit(full.members, counts, PRIOR_ROWS, fit_additive(counts))
    return additive if form == "additive" or additive.score(judge) > full.score(judge) + TIE else full
