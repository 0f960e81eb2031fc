"""Causes that are each enough, as at an OR gate: changing one does nothing, so they are changed together."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from algorithms.arrays import Flags, Floats
from algorithms.causal.effects.influence import Influence, Subjects
from algorithms.network.graph import Network
from algorithms.progress import Progress

ENOUGH = 0.25
"""The least that a group must lower the outcome's probability."""
DWARFED = 0.2
"""No member may do more alone than this share of what the group does."""
MOST_CHANGES = 1_500
"""Combinations of groups and other states that are tried."""


@dataclass(frozen=True, eq=False)
class SufficientCauses:
    members: Flags
    """(factors, cases): the smallest group in each case, if it has one."""
    effects: Floats
    """NaN where it has none."""


def find_sufficient_causes(
    network: Network, subjects: Subjects, influences: Sequence[Influence], progress: Progress
) -> SufficientCauses:
    members, effects = np.zeros((len(influences), len(subjects)), dtype=bool), np.full(len(subjects), np.nan)
    if len(influences) < 2:
        return SufficientCauses(members, effects)
    parents, held = [influence.factor for influence in influences], subjects.codes.copy()
    held[[subjects.outcome, *nx.descendants(network.graph, subjects.outcome)]] = -1
    forced = np.isin(np.arange(len(held)), parents)[:, None]
    actual = subjects.chance(network, held, np.broadcast_to(forced, held.shape), progress)
    alone = np.abs([influence.independent for influence in influences])
    weak, tried = (alone <= DWARFED * actual) & (actual >= ENOUGH), 0
    candidates = np.flatnonzero(weak.any(axis=1)).tolist()
    for size in range(2, len(candidates) + 1):
        unexplained = np.isnan(effects)
        if math.comb(len(candidates), size) > MOST_CHANGES:
            continue
        for group in map(list, itertools.combinations(candidates, size)):
            cases = np.flatnonzero(unexplained & weak[group].all(axis=0))
            choices = [influences[at].others.shape[1] for at in group]
            if not cases.size or tried + math.prod(choices) > MOST_CHANGES:
                continue
            picks = np.indices(choices).reshape(size, -1)
            tried += picks.shape[1]
            case = np.repeat(cases, picks.shape[1])
            given, weights = held.take(case, axis=1), np.ones(len(case))
            for at, pick in zip(group, np.tile(picks, len(cases)), strict=True):
                given[parents[at]] = influences[at].others[case, pick]
                weights *= influences[at].weights[case, pick]
            changed = subjects.subset(case).chance(network, given, np.broadcast_to(forced, given.shape), progress)
            fall = actual[cases] - (changed * weights).reshape(len(cases), -1).sum(axis=1)
            better = (
                (fall >= ENOUGH) & (alone[group][:, cases].max(axis=0) <= DWARFED * fall) & ~(fall <= effects[cases])
            )
            effects[cases[better]] = fall[better]
            members[:, cases[better]] = np.isin(np.arange(len(parents)), group)[:, None]
    return SufficientCauses(members, effects)
