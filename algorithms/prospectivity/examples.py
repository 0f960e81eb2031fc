"""The bundled example."""

import resources
from algorithms.prospectivity.inputs.catalogue import features, layer
from algorithms.prospectivity.study import Study


def murchison() -> Study:
    """Gold in Western Australia, from the distances to faults and to greenstone, with every setting at its default."""
    folder = resources.EXAMPLES / "murchison"
    return Study(
        deposits=features(folder / "gold.csv"),
        layers=(layer(folder / "faults.shp"), layer(folder / "greenstone.shp")),
    )


EXAMPLES = {"murchison": murchison}
