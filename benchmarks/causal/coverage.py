"""How often the avoidable share's interval holds the truth, on synthetic registers with every default.

Run as `python -m benchmarks.causal.coverage [RUNS]`.
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from algorithms.causal import Prediction, Result, Study, Variable, analyse
from algorithms.tables import TableSource

ROWS, TRUTH_ROWS, NOISE_COLUMNS, LABELS = 3_000, 1_000_000, 15, 40
SCENARIOS = ("confounder", "mediator", "collider", "rare event", "30 % blanks", "many labels", "a safe state")
TIERS = {"z": 0, "x": 1, "m": 2}


def draw(scenario: str, rows: int, seed: int) -> tuple[pd.DataFrame, Callable[[np.ndarray], np.ndarray]]:
    """A register, and each row's chance of the event had x been otherwise and the mediator stayed."""
    random = np.random.default_rng(seed)
    z = random.random(rows) < 0.4
    x = (random.random(rows) < 0.2 + 0.4 * z).astype(int)
    m = (random.random(rows) < 0.3 + 0.2 * x) & (scenario == "mediator")
    effects = np.array([0.0, 1.0])
    if scenario == "many labels":
        x, effects = random.integers(LABELS, size=rows), np.linspace(-1, 1, LABELS)
    if scenario == "a safe state":
        # Its 300 rows hold no event in two runs of five.
        x, effects = (random.random(rows) < 0.9).astype(int), np.array([-3.7, 0.0])

    def chance(states: np.ndarray) -> np.ndarray:
        return np.asarray(expit((-4.9 if scenario == "rare event" else -2.5) + effects[states] + 0.8 * z + m))

    y = random.random(rows) < chance(x)
    frame = pd.DataFrame({"z": z.astype(int), "x": [f"s{it:02}" for it in x], "other": random.integers(3, size=rows)})
    if scenario == "mediator":
        frame["m"] = m.astype(int)
    if scenario == "collider":
        frame["claim"] = (random.random(rows) < 0.1 + 0.3 * x + 0.4 * y).astype(int)
    if scenario == "30 % blanks":
        frame = frame.mask(random.random(frame.shape) < 0.3)
    return frame.assign(y=np.where(y, "yes", "no")), chance


def analysed(frame: pd.DataFrame, seed: int) -> Result:
    variables = tuple(Variable(name=name, tier=tier) for name, tier in TIERS.items() if name in frame)
    table = TableSource.of_frame(frame)
    return analyse(Study(table=table, outcome="y", variables=variables, seed=seed, prediction=Prediction(folds=0)))


def coverage(scenario: str, runs: int) -> tuple[int, int]:
    """The runs whose interval holds the true share of the state that was named, and those in which x is a factor."""
    population, chance = draw("confounder" if scenario == "30 % blanks" else scenario, TRUTH_ROWS, 10**6)
    actual, labels = pd.factorize(population.x, sort=True)
    left = {label: chance(np.full(TRUTH_ROWS, at)).sum() / chance(actual).sum() for at, label in enumerate(labels)}
    held = found = 0
    for seed in range(runs):
        result = analysed(draw(scenario, ROWS, seed)[0], seed)
        for factor in result.events.factors if result.events else ():
            if factor.name == "x" and factor.interval and factor.safest:
                members = result.model.cases.codings[factor.node].members[factor.safest]
                truth = 1 - np.mean([left[label] for label in members])
                held, found = held + (factor.interval[0] <= truth <= factor.interval[1]), found + 1
    return held, found


def false_headlines(runs: int, *, blanks: float = 0, labels: int = 0) -> int:
    """The runs on pure noise that name a main factor."""
    named = 0
    for seed in range(runs):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame({f"c{at}": random.integers(2 + at % 3, size=ROWS) for at in range(NOISE_COLUMNS)})
        for at in range(3 if labels else 0):
            frame[f"c{at}"] = [f"s{it}" for it in random.integers(labels, size=ROWS)]
        frame = frame.mask(random.random(frame.shape) < blanks)
        result = analysed(frame.assign(y=np.where(random.random(ROWS) < 0.1, "yes", "no")), seed)
        named += bool(result.events and result.events.main_factors)
    return named


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 400
    for name in SCENARIOS:
        covered, total = coverage(name, count)
        print(f"{name}: the interval held in {covered} of {total} ({covered / total:.1%})")
    print(f"noise: {false_headlines(count)} headlines in {count}")
    print(f"noise with 30 % blanks: {false_headlines(count, blanks=0.3)}")
    for many in (15, 100):
        print(f"noise with three columns of {many} labels: {false_headlines(count, labels=many)}")
