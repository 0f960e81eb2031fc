"""A random forest's held-out votes (Breiman 2001), as a yardstick for the rules."""

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.messages import tr
from algorithms.progress import Progress
from algorithms.threads import in_parallel


def held_out_votes(
    values: Floats, labels: Indices, fold_of_row: Indices, trees: int, most_rows: int, progress: Progress
) -> Floats:
    """(n, g): for each row, the mean vote of `trees` trees that have seen nothing of its fold.

    A tree learns from at most `most_rows` rows. Where the other folds hold more, it is kept from several folds and
    votes on them all. scikit-learn's own forest cannot do that, and on threads it upsets the warning filters.
    """
    from sklearn.tree import DecisionTreeClassifier

    single = values.clip(-1e38, 1e38).astype(np.float32)
    folds, random = np.unique(fold_of_row), np.random.default_rng(0)
    spare = int(len(folds) * (1 - 2 * most_rows / len(labels)))
    together = max(1, min(spare, len(folds) // 2))
    rounds = (np.array_split(random.permutation(folds), -(-len(folds) // together)) for _ in range(trees))
    jobs = list(enumerate(unseen for parts in rounds for unseen in parts))

    def grown(job: tuple[int, Indices]) -> tuple[Indices, Indices, Floats]:
        seed, unseen = job
        held_out = np.isin(fold_of_row, unseen)
        pool = np.flatnonzero(~held_out)
        drawn = np.random.default_rng(seed).choice(pool, min(len(pool), most_rows))
        rows, times = np.unique(drawn, return_counts=True)
        tree = DecisionTreeClassifier(max_features="sqrt", random_state=seed)
        tree.fit(single[rows], labels[rows], sample_weight=times)
        return np.flatnonzero(held_out), tree.classes_, tree.predict_proba(single[held_out])

    votes = np.zeros((len(labels), int(labels.max()) + 1))
    for rows, classes, shares in in_parallel(grown, jobs, progress, tr("Growing a random forest")):
        votes[np.ix_(rows, classes)] += shares / trees
    return votes
