"""The default rule beside a 200-tree forest on real tables, on the same folds.

Run `python -m benchmarks.discriminant_accuracy` with FOOTWALL_REFERENCE_DATA set.
"""

import os
import sys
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
    every = studies(Path(os.environ["FOOTWALL_REFERENCE_DATA"]) / "discriminant" / "data")
    table = pd.DataFrame({name: scores(every[name]) for name in sys.argv[1:] or every}).T
    table.loc["Mean"] = table.mean()
    print(table.round(2).to_string())
