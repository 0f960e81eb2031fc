"""`footwall demo`."""

from pathlib import Path
from typing import Annotated

import typer

from algorithms.study import METHODS, method
from desktop_app.commands.analysis import AsJson, Pdf, carry_out, described, print_json


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write a folder for each example here.")] = Path("reports"),
    pdf: Pdf = False,
    as_json: AsJson = False,
) -> None:
    """Run the bundled examples and write their reports."""
    results = {}
    for name in METHODS:
        for key, example in method(name).EXAMPLES.items():
            results[key] = result = carry_out(name, example(), out / key, pdf)
            if not as_json:
                print(f"{out / key / 'report.html'}\n  {result.answer}".replace("\u00a0", " "))
    if as_json:
        print_json({**{key: described(result) for key, result in results.items()}, "notices": []})
