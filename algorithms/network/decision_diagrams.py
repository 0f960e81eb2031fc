"""Boolean functions as decision diagrams (Bryant 1986), and their minimal solutions (Rauzy 1993).

A diagram is the number of its top node. The packages for this either lack minimal solutions or need a C compiler.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from algorithms.errors import LimitError

NEVER, ALWAYS = 0, 1
MOST_NODES = 150_000
_BELOW_ALL = 10**9


class Diagrams:
    def __init__(self) -> None:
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
        if (key := (condition, then, otherwise)) not in self._chosen:
            first, second, third = self._nodes[condition], self._nodes[then], self._nodes[otherwise]
            level = min(first[0], second[0], third[0])
            _, first_high, first_low = first if first[0] == level else (0, condition, condition)
            _, second_high, second_low = second if second[0] == level else (0, then, then)
            _, third_high, third_low = third if third[0] == level else (0, otherwise, otherwise)
            high, low = self.choose(first_high, second_high, third_high), self.choose(first_low, second_low, third_low)
            self._chosen[key] = low if high == low else self._node(level, high, low)
        return self._chosen[key]

    def minimal_solutions(self, function: int) -> int:
        """The family of the smallest sets of variables that, being true alone, make the function true."""

        @cache
        def solutions(at: int) -> int:
            if at in (NEVER, ALWAYS):
                return at
            level, high, low = self._nodes[at]
            return self._family(level, self._without(solutions(high), solutions(low)), solutions(low))

        return solutions(function)

    def sizes(self, family: int) -> Counter[int]:
        """How many of the family's sets have each size."""

        @cache
        def count(at: int) -> Counter[int]:
            if at in (NEVER, ALWAYS):
                return Counter({0: at}) + Counter()
            _, high, low = self._nodes[at]
            return count(low) + Counter({size + 1: sets for size, sets in count(high).items()})

        return count(family)

    def likeliest(self, family: int, chances: Sequence[float]) -> Iterator[tuple[tuple[int, ...], float]]:
        """The sets with the products of their variables' chances, largest first."""

        @cache
        def best(at: int) -> float:
            level, high, low = self._nodes[at]
            return float(at) if at in (NEVER, ALWAYS) else max(chances[level] * best(high), best(low))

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
                        waiting, (-float(f"{product * best(below):.12g}"), depth - 1, members, product, below)
                    )

    def _without(self, family: int, subsets: int) -> int:
        """The family's sets that hold none of `subsets`."""
        if family in (NEVER, subsets) or subsets == ALWAYS:
            return NEVER
        if family == ALWAYS or subsets == NEVER:
            return family
        if (key := (family, subsets)) not in self._pruned:
            (level, high, low), (other, other_high, other_low) = self._nodes[family], self._nodes[subsets]
            if level > other:
                pruned = self._without(family, other_low)
            elif level < other:
                pruned = self._family(level, self._without(high, subsets), self._without(low, subsets))
            else:
                high = self._without(self._without(high, other_high), other_low)
                pruned = self._family(level, high, self._without(low, other_low))
            self._pruned[key] = pruned
        return self._pruned[key]

    def _family(self, level: int, high: int, low: int) -> int:
        return low if high == NEVER else self._node(level, high, low)

    def _node(self, level: int, high: int, low: int) -> int:
        if (key := (level, high, low)) not in self._numbers:
            if len(self._nodes) > MOST_NODES:
                raise LimitError(
                    "The tree is too entangled for its cut sets to be listed. Take a part of it as the outcome."
                )
            self._numbers[key] = len(self._nodes)
            self._nodes.append(key)
        return self._numbers[key]
