"""A network together with what it was made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from algorithms.arrays import Floats
from algorithms.causal.data.cases import Cases
from algorithms.causal.data.counting import tally
from algorithms.causal.data.records import Records
from algorithms.causal.structure.directions import Link, Parents
from algorithms.causal.structure.fitting import Fit
from algorithms.network.graph import Network
from algorithms.notices import Notice


@dataclass(frozen=True, eq=False)
class FittedNetwork:
    network: Network
    cases: Cases
    records: Records | None = None
    """Set when the tables are counted. Its variables are the network's first nodes."""
    fits: Mapping[int, Fit] = field(default_factory=dict)
    typed: frozenset[int] = frozenset()
    """Nodes whose tables stand in place of counted ones."""
    undecided: frozenset[Link] = frozenset()
    scores: Mapping[str, float] = field(default_factory=dict)
    """BIC and the chosen score, over the arcs between columns."""
    notices: tuple[Notice, ...] = ()

    def is_counted(self, node: int) -> bool:
        return (
            node in self.fits and node not in self.typed and self.fits[node].members[:-1] == self.network.parents[node]
        )

    def rows_behind(self, node: int) -> Floats | None:
        """The family's counts in the rows that have all its cells."""
        if self.records is None or not self.is_counted(node):
            return None
        records = self.records
        repeated = records.accidents and not records.accidents.counted.all()
        return tally(records.codes, self.fits[node].members, records.sizes, records.learned if repeated else None)

    def redirected(self, parents: Parents) -> Network:
        """The network with some undecided arcs turned round."""
        assert self.records is not None
        tables = list(self.network.tables)
        for node, given in enumerate(parents):
            if given != self.network.parents[node]:
                counts = self.records.counts((*given, node))
                tables[node] = Fit((*given, node), counts, self.fits[node].prior_rows).table()
        return replace(self.network, parents=parents, tables=tuple(tables))
