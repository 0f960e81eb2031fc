"""`footwall demo`."""

from pathlib import Path
from typing import Annotated

import typer

from algorithms.messages import tr
from algorithms.study import METHODS, method
from desktop_app.commands.analysis import AsJson, Docx, Pdf, carry_out, described, print_json
from desktop_app.results_folder import results_folder


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help=tr("Write a folder for each example here."))] = Path(
        "reports"
    ),
    pdf: Pdf = False,
    docx: Docx = False,
    as_json: AsJson = False,
) -> None:
    results = {}
    with results_folder(out, ()) as folder:
        for name in METHODS:
            for key, example in method(name).EXAMPLES.items():
                results[key] = carry_out(name, example(), folder / key, pdf=pdf, docx=docx)
    if as_json:
        print_json({**{key: described(result) for key, result in results.items()}, "notices": []})
        return
    for key, result in results.items():
        print(f"{out / key / 'report.html'}\n  {result.answer}".replace("\u00a0", " "))
