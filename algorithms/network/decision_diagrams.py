"""Boolean functions as decision diagrams (Bryant 1986), and their minimal solutions (Rauzy 1993).

A diagram is the number of its top node. The packages for this either lack minimal solutions or need a C compiler.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from algorithms.errors import LimitError
from algorithms.messages import tr
from algorithms.progress import Progress, silent

NEVER, ALWAYS = 0, 1
MOST_NODES = 600_000
NODES_BETWEEN_REPORTS = 10_000
_BELOW_ALL = 10**9


class Diagrams:
    def __init__(self, progress: Progress = silent) -> None:
        self._progress = progress
        self._nodes = [(_BELOW_ALL, NEVER, NEVER), (_BELOW_ALL, ALWAYS, ALWAYS)]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._chosen: dict[tuple[int, int, int], int] = {}
        self._pruned: dict[tuple[int, int], int] = {}

    def variable(self, level: int) -> int:
        return self._node(level, ALWAYS, NEVER)

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        """If, then, else."""
        if condition == ALWAYS or then == otherwise:
            return then
        if condition == NEVER:
            return otherwise
        if then == ALWAYS and otherwise == NEVER:
            return condition
        if (chosen := self._chosen.get(key := (condition, then, otherwise))) is None:
            first, second, third = self._nodes[condition], self._nodes[then], self._nodes[otherwise]
            level = min(first[0], second[0], third[0])
            _, first_high, first_low = first if first[0] == level else (0, condition, condition)
            _, second_high, second_low = second if second[0] == level else (0, then, then)
            _, third_high, third_low = third if third[0] == level else (0, otherwise, otherwise)
            high, low = self.choose(first_high, second_high, third_high), self.choose(first_low, second_low, third_low)
            chosen = self._chosen[key] = low if high == low else self._node(level, high, low)
        return chosen

    def minimal_solutions(self, function: int) -> int:
        """The family of the smallest sets of variables that, being true alone, make the function true."""
        solutions = {NEVER: NEVER, ALWAYS: ALWAYS}
        for at, (level, high, low) in self._upwards(function):
            solutions[at] = self._family(level, self._without(solutions[high], solutions[low]), solutions[low])
        return solutions[function]

    def sizes(self, family: int) -> dict[int, int]:
        """How many of the family's sets have each size, the smallest first."""
        counts: dict[int, list[int]] = {NEVER: [], ALWAYS: [1]}
        for at, (_, high, low) in self._upwards(family):
            counts[at] = list(map(sum, zip_longest([0, *counts[high]], counts[low], fillvalue=0)))
        return {size: sets for size, sets in enumerate(counts[family]) if sets}

    def likeliest(self, family: int, chances: Sequence[float]) -> Iterator[tuple[tuple[int, ...], float]]:
        """The sets with the products of their variables' chances, largest first."""
        best = {NEVER: 0.0, ALWAYS: 1.0}
        for at, (level, high, low) in self._upwards(family):
            best[at] = max(chances[level] * best[high], best[low])
        # Of equal sets the longest partial one goes on, or thousands of ties would all be opened first.
        waiting: list[tuple[float, int, tuple[int, ...], float, int]] = [(0.0, 0, (), 1.0, family)]
        while waiting:
            _, depth, taken, chance, at = heapq.heappop(waiting)
            if at == ALWAYS:
                yield taken, chance
            elif at != NEVER:
                level, high, low = self._nodes[at]
                for members, product, below in (((*taken, level), chance * chances[level], high), (taken, chance, low)):
                    heapq.heappush(
                        waiting, (-float(f"{product * best[below]:.12g}"), depth - 1, members, product, below)
                    )

    def _upwards(self, top: int) -> list[tuple[int, tuple[int, int, int]]]:
        """A diagram's inner nodes, each after those below it."""
        found, waiting = {NEVER, ALWAYS}, [top]
        while waiting:
            if (at := waiting.pop()) not in found:
                found.add(at)
                waiting += self._nodes[at][1:]
        return [(at, self._nodes[at]) for at in sorted(found)[2:]]

    def _without(self, family: int, subsets: int) -> int:
        """The family's sets that hold none of `subsets`."""
        if family == NEVER or subsets == ALWAYS:
            return NEVER
        if family == ALWAYS:
            return family
        level, high, low = self._nodes[family]
        other, other_high, other_low = self._nodes[subsets]
        while other < level:
            other, other_high, other_low = self._nodes[subsets := other_low]
        if subsets in (NEVER, family):
            return NEVER if subsets else family
        if (pruned := self._pruned.get(key := (family, subsets))) is None:
            if level < other:
                high, low = self._without(high, subsets), self._without(low, subsets)
            else:
                high, low = self._without(self._without(high, other_high), other_low), self._without(low, other_low)
            pruned = self._pruned[key] = self._family(level, high, low)
        return pruned

    def _family(self, level: int, high: int, low: int) -> int:
        return low if high == NEVER else self._node(level, high, low)

    def _node(self, level: int, high: int, low: int) -> int:
        if (number := self._numbers.get(key := (level, high, low))) is None:
            if len(self._nodes) > MOST_NODES:
                raise LimitError(
                    "The tree is too entangled for its cut sets to be listed. Take a part of it as the outcome."
                )
            number = self._numbers[key] = len(self._nodes)
            self._nodes.append(key)
            if number % NODES_BETWEEN_REPORTS == 0:
                self._progress(number / MOST_NODES, tr("Finding the cut sets"))
        return number
