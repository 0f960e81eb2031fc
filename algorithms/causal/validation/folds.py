"""Cross-validation. Cuts, groups, filling, the choice of factors and their table are learned in each fold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from algorithms.arrays import Codes, Flags, Floats, Indices
from algorithms.cache import stage
from algorithms.causal.data.accidents import folds_by_lot
from algorithms.causal.data.counting import tally
from algorithms.causal.data.filling import fill_blanks
from algorithms.causal.data.grouping import grouped
from algorithms.causal.data.records import Records
from algorithms.causal.data.register import effective
from algorithms.causal.data.scores import PRIOR_ROWS, TIE, family_score, probabilities
from algorithms.causal.data.states import BLANK, Coding, code_column
from algorithms.causal.structure.additive import LARGEST_EXPANSION
from algorithms.causal.structure.constraints import constraints_of
from algorithms.causal.structure.factors import choose_factors, form_score
from algorithms.causal.structure.fitting import fit_family
from algorithms.causal.study import AFTER_EVENT, AT_EVENT, Learning, Missing
from algorithms.causal.validation.measures import Tested
from algorithms.messages import tr
from algorithms.network.elimination import Questions, conditional
from algorithms.network.graph import Network
from algorithms.progress import Progress, during, silent

MOST_ROWS = 50_000
FEWEST_EVENTS = 10
SHORTLIST = 12


@dataclass(frozen=True, eq=False)
class Validation:
    """The prediction of the event on held-out rows."""

    folds: int
    event_rate: float
    network: Tested
    plain_rate: Tested
    """Every row is given the event rate."""
    before_event: Tested | None
    """Without the columns that describe the event itself, if any of those was chosen."""
    boosting: Tested | None
    boosting_before_event: Tested | None


@stage
def cross_validate(
    records: Records,
    *,
    event: tuple[int, ...],
    learning: Learning,
    given_factors: tuple[int, ...] | None,
    folds: int,
    boosting: bool,
    seed: int,
    progress: Progress = silent,
) -> Validation | None:
    """None if there are too few events. `given_factors` come from a file, and are not chosen anew."""
    assert records.outcome is not None
    states, random = records.codes[records.outcome], np.random.default_rng(seed)
    weights = records.register.survey_weights
    weights = np.ones(len(states)) if weights is None else weights
    rows = random.permutation(np.flatnonzero(records.learned & (weights > 0)))[:MOST_ROWS]
    rows = rows[np.argsort(np.isin(states[rows], event), kind="stable")]
    happened, weights = np.isin(states[rows], event), weights[rows] / weights[rows].mean()
    if folds < 2 or min(happened.sum(), (~happened).sum()) < max(FEWEST_EVENTS, folds):
        return None
    constraints = constraints_of(records, learning)
    allowed = np.flatnonzero(constraints.allowed[records.outcome]).tolist() if given_factors is None else given_factors
    nodes = [node for node in allowed if records.tiers[node] != AFTER_EVENT]
    required = [at for at, node in enumerate(nodes) if given_factors or constraints.required[records.outcome, node]]
    every = list(range(len(nodes)))
    before = [at for at in every if _place(records, nodes[at]) != AT_EVENT]
    chances, describes = np.empty((4, len(rows))), False
    fold_of = np.arange(len(rows)) % folds
    if records.accidents and records.accidents.counted.all():
        fold_of = folds_by_lot(records.accidents.of_row[rows], folds, seed)
    for number in range(folds):
        report = during(progress, number / folds, tr("Testing on held-out rows"))
        held = fold_of == number
        fold = _Fold(records, nodes, rows, happened, weights, held, seed=seed, progress=report)
        factors = required if given_factors is not None else fold.choose(every, required, learning)
        chances[:2, held] = fold.predict(factors, learning)
        if not set(factors) <= set(before):
            describes, kept = True, [at for at in required if at in before]
            chances[1, held] = fold.predict(kept if given_factors else fold.choose(before, kept, learning), learning)
        if boosting:
            chances[2:, held] = fold.boost(every)
            if before != every:
                chances[3, held] = fold.boost(before)
    rate = float(np.average(happened, weights=weights))
    network, earlier, boosted, boosted_earlier = (Tested(row, happened, weights) for row in chances)
    return Validation(
        folds=folds,
        event_rate=rate,
        network=network,
        plain_rate=Tested(np.full(len(rows), rate), happened, weights),
        before_event=earlier if describes else None,
        boosting=boosted if boosting else None,
        boosting_before_event=boosted_earlier if boosting and describes else None,
    )


def _place(records: Records, node: int) -> int | None:
    column = records.columns[node]
    return column.proposal.tier if column.tier is None else column.tier


class _Fold:
    """The candidates, numbered from 0 and with the event last, as the rows that are not held out give them."""

    def __init__(
        self,
        records: Records,
        nodes: Sequence[int],
        rows: Indices,
        happened: Flags,
        weights: Floats,
        held: Flags,
        *,
        seed: int,
        progress: Progress,
    ) -> None:
        self.records, self.nodes, self.rows, self.held = records, nodes, rows, held
        self.seed, self.progress = seed, progress
        known = np.full(len(records.rows), -1, dtype=np.int16)
        known[rows[~held]] = happened[~held]
        codings = [self._recoded(node, known) for node in nodes]
        self.sizes, self.outcome = [*(len(coding.states) for coding in codings), 2], len(nodes)
        self.codes: Codes = np.stack([*(coding.learning_codes[rows] for coding in codings), known[rows]])
        self.weights = None if records.weights is None else effective(weights[~held])
        learned_from = np.ascontiguousarray(self.codes[:, ~held])
        self.training = fill_blanks(learned_from, self.sizes, self.weights, seed, progress)

    def choose(self, candidates: list[int], required: list[int], learning: Learning) -> list[int]:
        of_full_table = self._climb(candidates, required, learning)
        if learning.outcome_table == "full":
            return of_full_table
        return choose_factors(
            self.training,
            sizes=self.sizes,
            outcome=self.outcome,
            candidates=candidates,
            required=required,
            of_full_table=of_full_table,
            learning=learning,
            weights=self.weights,
            for_event=self.records.for_event,
            progress=self.progress,
        )

    def predict(self, factors: list[int], learning: Learning) -> Floats:
        """A blank factor is averaged over by how common its states are."""
        family = [*factors, self.outcome]
        fit = fit_family(family, self._counts(family), "causal", learning.outcome_table, form_score(learning))
        network = Network(
            names=tuple(map(str, family)),
            states=tuple(tuple(map(str, range(self.sizes[at]))) for at in family),
            parents=(*(() for _ in factors), tuple(range(len(factors)))),
            tables=(*(probabilities(self._counts([at]), PRIOR_ROWS) for at in factors), fit.table()),
        )
        questions = Questions(np.ascontiguousarray(self.codes[family][:, self.held]))
        return np.asarray(conditional(network, len(factors), questions, self.progress)[1])

    def boost(self, candidates: list[int]) -> Floats:
        """Shallow trees, on the measurements uncut."""
        from sklearn.ensemble import HistGradientBoostingClassifier  # Takes a second.

        self.progress(0, "")
        cells = np.where(self.codes[candidates] < 0, np.nan, self.codes[candidates])
        is_label = [self.records.codings[self.nodes[at]].cuts is None for at in candidates]
        for place, at in enumerate(candidates):
            if not is_label[place]:
                cells[place] = self.records.register.table.numbers(self.records.names[self.nodes[at]])[self.rows]
        random = np.random.default_rng(self.seed)
        for values in cells:
            # A blank may be a trace of the outcome, which the network does not lean on either.
            if (blank := np.isnan(values)).any():
                known = values[~blank & ~self.held]
                values[blank] = random.choice(known, np.count_nonzero(blank)) if len(known) else 0
        # A constant column lets the trees be fitted when there is no candidate.
        cells = np.vstack([cells, np.zeros(len(self.rows))]).T
        trees = HistGradientBoostingClassifier(
            max_depth=3, learning_rate=0.05, categorical_features=[*is_label, False], random_state=self.seed
        )
        # On tables this small the threads spend their time waiting for each other.
        with threadpool_limits(1, user_api="openmp"):
            trees.fit(cells[~self.held], self.training[self.outcome], sample_weight=self.weights)
            return np.asarray(trees.predict_proba(cells[self.held])[:, 1])

    def _recoded(self, node: int, happened: Codes) -> Coding:
        column, coding = self.records.columns[node], self.records.codings[node]
        table, weights = self.records.register.table, self.records.register.survey_weights
        if column.labels:
            return grouped(
                column.labels,
                happened,
                column.variable.renamed,
                weights=weights,
                accidents=self.records.accidents,
                seed=self.seed,
            )
        # States that the user has named belong to the cuts as they stand.
        if coding.cuts is None or column.variable.renamed:
            return coding
        missing: Missing = "state" if BLANK in coding.originals else "fill"
        return code_column(table, column.variable, column.profile, missing, among=happened >= 0, weights=weights)

    def _climb(self, candidates: list[int], required: list[int], learning: Learning) -> list[int]:
        """The parents of a full table, added one by one."""
        parents, rest = list(required), [at for at in candidates if at not in required]
        best = family_score(self._counts([*parents, self.outcome]), learning.score)
        while len(parents) < learning.most_parents:
            self.progress(0, "")
            room = LARGEST_EXPANSION // math.prod(self.sizes[at] for at in (*parents, self.outcome))
            scores = {
                at: family_score(self._counts([*parents, at, self.outcome]), learning.score)
                for at in rest
                if self.sizes[at] <= room
            }
            rest = sorted(scores, key=scores.__getitem__, reverse=True)[:SHORTLIST]
            if not rest or scores[rest[0]] <= best + TIE:
                break
            best = scores[rest[0]]
            parents.append(rest.pop(0))
        return parents

    def _counts(self, members: list[int]) -> Floats:
        return tally(self.training, members, self.sizes, self.weights)
