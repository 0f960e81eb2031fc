"""What a study's files hold, for mending a study that cannot be analysed yet."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from algorithms.errors import InputError
from algorithms.messages import Text
from algorithms.progress import Progress
from algorithms.prospectivity.inputs.catalogue import Origin
from algorithms.prospectivity.inputs.uses import PLACES, ROLES
from algorithms.prospectivity.recipes import Features
from algorithms.prospectivity.study import Study
from algorithms.tables import Table, load_table


@dataclass(frozen=True, eq=False)
class Inputs:
    study: Study
    tables: dict[str, Table]
    """The attributes of each set of features that can be read, by its dotted path in the study."""


def origins_of(study: Study) -> Iterator[tuple[str, Text, Origin]]:
    """Each input's dotted path, its title and the input."""
    for role, path in PLACES.items():
        if origin := study.value_at(path):
            yield path, ROLES[role], origin
    for at, layer in enumerate(study.layers):
        if not layer.recipe.from_layer:
            yield (
                f"layers.{at}.recipe.{'raster' if layer.recipe.raster else 'features'}",
                layer.name,
                layer.recipe.origin,
            )


def read_inputs(study: Study, progress: Progress) -> Inputs:
    tables = {}
    for path, _, origin in origins_of(study):
        # The analysis says what is wrong with a file that it needs.
        with suppress(InputError):
            if isinstance(origin, Features):
                tables[path] = load_table(origin.attributes, progress)
    return Inputs(study, tables)
