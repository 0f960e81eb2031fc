"""A study's network file: a whole network, or a table of arcs."""

from algorithms.cache import stage
from algorithms.causal.study import Study
from algorithms.errors import InputError
from algorithms.io.networks import is_network_file, read_network
from algorithms.network.graph import Arc, Network
from algorithms.sources import Source
from algorithms.tables import Table, TableSource, load_table

_HEADINGS = (("from", "to"), ("parent", "child"), ("source", "target"), ("cause", "effect"))


def given_network(study: Study) -> Network | None:
    return _read(study.network) if study.network and is_network_file(study.network.path) else None


def given_arcs(study: Study) -> tuple[Arc, ...] | None:
    """The arcs of a from,to table, under the data's own spelling of the names."""
    if study.network is None or is_network_file(study.network.path):
        return None
    if study.table is None:
        raise InputError(
            "'{name}' is not a network file (.xdsl, .dne, .bif, .net or .xmlbif). A list of arcs needs a table of "
            "records "
            "too, for the probabilities.",
            name=study.network.name,
        )
    listing, table = load_table(TableSource(files=(study.network,))), load_table(study.table)
    tails, heads = (_names(listing, column, table) for column in _ends(listing))
    return tuple(dict.fromkeys(zip(tails, heads, strict=True)))


@stage
def _read(source: Source) -> Network:
    return read_network(source.verified_path())


def _ends(listing: Table) -> tuple[str, str]:
    for tail, head in _HEADINGS:
        if listing.find(tail) and listing.find(head):
            return tail, head
    raise InputError("'{name}' needs the columns 'from' and 'to', with a row for each arc.", name=listing.name)


def _names(listing: Table, column: str, table: Table) -> list[str]:
    codes, labels = listing.labels(column)
    if (codes < 0).any():
        raise InputError(
            "Row {index} of '{name}' lacks its '{column}'. Fill it in.",
            index=listing.frame.index[int(codes.argmin())],
            name=listing.name,
            column=column,
        )
    names = list(map(table.column, labels))
    return [names[code] for code in codes]
