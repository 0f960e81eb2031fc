"""What a study's tables hold. It can be had even when the study cannot be analysed, so that it can be mended."""

from contextlib import suppress
from dataclasses import dataclass

from algorithms.discriminant.data.candidates import (
    MOST_CLASSES,
    Candidate,
    candidates_of,
    class_choices,
    class_column_of,
)
from algorithms.discriminant.data.deriving import derived_table
from algorithms.discriminant.data.labels import class_labels
from algorithms.discriminant.data.shows import is_continuous, planned, total_gas
from algorithms.discriminant.study import Study
from algorithms.errors import InputError
from algorithms.messages import message
from algorithms.progress import Progress, silent
from algorithms.tables import Table, load_table

TABLES = {"table": message("Training table"), "new_table": message("New samples"), "test_table": message("Test table")}


@dataclass(frozen=True, eq=False)
class Overview:
    study: Study
    tables: dict[str, Table]
    """By the study's field, for those that can be read."""
    derived: Table
    """The training table with as many of the derived variables as can be worked out."""
    class_choices: tuple[str, ...]
    class_column: str | None
    classes: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    has_gas_log: bool = False


def overview_of(study: Study, progress: Progress = silent) -> Overview:
    tables = {"table": load_table(study.table, progress)}
    for field in ("new_table", "test_table"):
        with suppress(InputError):
            if source := getattr(study, field):
                tables[field] = load_table(source, progress)
    workable = study
    with suppress(InputError):
        workable = planned(study, progress)
    while True:
        try:
            derived = derived_table(workable.table, workable.variables, progress)
            break
        except InputError:
            workable = workable.edit_at("variables.derived", workable.variables.derived[:-1])
    choices = tuple(class_choices(study.table, progress))
    try:
        class_column = class_column_of(study, progress)
    except InputError:
        return Overview(
            study=study,
            tables=tables,
            derived=derived,
            class_choices=choices,
            class_column=None,
            classes=(),
            candidates=(),
        )
    gas = total_gas(tables["table"])
    classes = class_labels(derived, class_column, study.class_order)[1][:MOST_CLASSES]
    return Overview(
        study=study,
        tables=tables,
        derived=derived,
        class_choices=choices,
        class_column=class_column,
        classes=classes,
        candidates=candidates_of(workable, progress),
        has_gas_log=gas is not None and is_continuous(tables["table"], gas),
    )
