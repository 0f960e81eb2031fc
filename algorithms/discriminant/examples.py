"""The bundled examples."""

import resources
from algorithms.discriminant.data.gas_ratios import match_preset
from algorithms.discriminant.study import Selection, Stage, Staging, Study, Variables
from algorithms.tables import Join, TableSource, load_table


def llobregat() -> Study:
    table = TableSource.of(resources.EXAMPLES / "llobregat" / "llobregat_water.csv")
    return Study(table=table, class_column="River")


def synthetic_gas() -> Study:
    """Five made-up wells with continuous gas logs and tested intervals, and a sixth to interpret."""
    folder = resources.EXAMPLES / "synthetic_gas"
    tests = Join(table=TableSource.of(folder / "synthetic_tests.csv"))
    return Study(
        table=TableSource.of(folder / "synthetic_gas_logs.csv.gz").then(tests),
        new_table=TableSource.of(folder / "synthetic_new_well.csv"),
        class_column="Synthetic fluid",
    )


def synthetic_shows() -> Study:
    """Made-up gas shows in the design of Hu, Chen and Huang (2014): 13 candidates, 30 + 36 samples, two stages."""
    folder = resources.EXAMPLES / "synthetic_gas"
    table = TableSource.of(folder / "synthetic_gas_shows.csv")
    ratios = match_preset("paper", load_table(table)).derived
    tree = Stage(classes=("Oil or gas",), groups=(Stage(classes=("Dry", "Water"), criterion="mahalanobis"),))
    return Study(
        table=table,
        new_table=TableSource.of(folder / "synthetic_new_shows.csv"),
        class_column="Synthetic fluid",
        variables=Variables(derived=tuple(each for each in ratios if each.name not in ("Wetness", "Balance"))),
        selection=Selection(f_enter=2.0, f_remove=1.8),
        classical=True,
        staging=Staging(tree=tree),
    )


EXAMPLES = {"llobregat": llobregat, "synthetic-gas": synthetic_gas, "synthetic-shows": synthetic_shows}
