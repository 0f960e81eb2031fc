"""`footwall classify`."""

from pathlib import Path
from typing import Annotated

import typer

from algorithms import discriminant
from algorithms.discriminant.presentation.layers import layers_of
from algorithms.discriminant.presentation.writing import write_prediction
from algorithms.io.table_writing import write_table
from algorithms.messages import tr
from desktop_app.commands.analysis import AsJson, assignment, place_for_results, print_json, terminal_progress
from desktop_app.commands.table_flags import TableReader, with_table_flags


@with_table_flags
def classify(
    read_table: TableReader,
    model: Annotated[Path, typer.Argument(metavar="MODEL", help=tr("What --save-model wrote."))],
    table: Annotated[Path, typer.Argument(metavar="TABLE", help=tr("Samples to classify."))],
    mapping: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="NAME=COL", help=tr("The table's column for one of the model's.")),
    ] = None,
    as_json: AsJson = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help=tr("Write predictions.csv here."))] = None,
) -> None:
    saved, source = discriminant.open_model(model), read_table(table)
    columns = {name: column or None for name, column in (assignment(text, "--map") for text in mapping or ())}
    with place_for_results(out, [source]) as folder, terminal_progress() as progress:
        found = discriminant.classify(saved, source, columns, progress)
        if folder:
            write_prediction(found.prediction, folder, "predictions", progress)
        if folder and found.prediction.of_shows:
            write_table(layers_of(found.prediction), folder / "layers.csv")
    if as_json:
        print_json({**found.summary(), "answer": found.answer, "notices": [notice.text for notice in found.notices]})
    else:
        for line in (found.answer, *(notice.captioned for notice in found.notices)):
            print(line.replace("\u00a0", " "))
