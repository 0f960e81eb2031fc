"""The bundled example."""

import resources
from algorithms.prospectivity.inputs.catalogue import features, layer
from algorithms.prospectivity.study import Ground, Study, Validation


def murchison() -> Study:
    """Gold in Western Australia, from the distances to faults and to greenstone."""
    folder = resources.EXAMPLES / "murchison"
    return Study(
        deposits=features(folder / "gold.csv"),
        layers=(layer(folder / "faults.shp"), layer(folder / "greenstone.shp")),
        ground=Ground(bounds=(352782.9, 6699742.0, 682589.6, 7101484.0), cell=1000),
        validation=Validation(block=40_000),
    )


EXAMPLES = {"murchison": murchison}
