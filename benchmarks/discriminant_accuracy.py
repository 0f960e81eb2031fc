"""The default rule beside a 200-tree forest on real tables, on the same folds.

Run `python -m benchmarks.discriminant_accuracy` with FOOTWALL_REFERENCE_DATA set.
"""

import os
import time
from pathlib import Path

import pandas as pd

from algorithms.discriminant import EXAMPLES, Study, analyse
from algorithms.discriminant.comparison import forest_outcome
from algorithms.tables import Join, TableSource

FOLDS = 5
TREES = 200


def studies(data: Path) -> dict[str, Study]:
    def study(column: str, *names: str) -> Study:
        return Study(table=TableSource.of(*(data / name for name in names)), class_column=column)

    assays = TableSource.of(data / "copper_creek_assay.csv.gz")
    return {
        "Llobregat": EXAMPLES["llobregat"](),
        "Panoma": study("Facies", "panoma.csv"),
        "FORCE": study("FORCE_2020_LITHOFACIES_LITHOLOGY", "force2020_32_2-1.las"),
        "Ironbark": study("formation", "ironbark1_by_formation.csv"),
        "Copper Creek": Study(table=assays.then(Join(table=TableSource.of(data / "copper_creek_lithology.csv")))),
        "Basalt": study("affinity", "basalt_train.csv", "basalt_test.csv"),
        "Rockburst": study("grade", "rockburst_zhou2016.csv"),
        "Crude oil": study("zone", "crude_oil_elk_hills.csv"),
        "Fish": study("Species", "fish.csv"),
        "Iris": study("Species", "iris.csv"),
    }


def other_studies(data: Path) -> dict[str, Study]:
    """Tables from other fields. The SPSS ones are surrogates of real tables."""
    from sklearn import datasets

    bundled = {"Wine": datasets.load_wine, "Breast cancer": datasets.load_breast_cancer, "Digits": datasets.load_digits}
    return {
        **{
            name: Study(table=TableSource.of_frame(load(as_frame=True).frame), class_column="target")
            for name, load in bundled.items()
        },
        **{
            f"SPSS {case}": Study(table=TableSource.of(data / f"spss_case_{case}.csv"), class_column="group")
            for case in "AB"
        },
    }


def scores(study: Study) -> dict[str, float]:
    started = time.perf_counter()
    result = analyse(study.edit_at("validation.folds", FOLDS))
    between = time.perf_counter()
    ours, forest = result.validated, forest_outcome(result, TREES, len(result.sample.rows))
    return {
        "rows": len(ours.truth),
        "accuracy": 100 * ours.accuracy,
        "forest's": 100 * forest.accuracy,
        "log loss": ours.log_loss,
        "forest's loss": forest.log_loss,
        "seconds": between - started,
        "forest's seconds": time.perf_counter() - between,
    }


if __name__ == "__main__":
    data = Path(os.environ["FOOTWALL_REFERENCE_DATA"]) / "discriminant" / "data"
    for group in (studies(data), other_studies(data)):
        table = pd.DataFrame({name: scores(study) for name, study in group.items()}).T
        table.loc["Mean"] = table.mean()
        print(table.round(2).to_string())
