"""Writing a result's report and files into a folder."""

import tempfile
from pathlib import Path

from algorithms.errors import InputError
from algorithms.progress import Progress, part, silent
from algorithms.sources import refuse_overwriting
from algorithms.study import Result, method


def write_folder(name: str, result: Result, folder: Path, pdf: bool = False, progress: Progress = silent) -> None:
    """Everything is made aside first, so a failure leaves the folder as it was."""
    from desktop_app.report.writing import write_report

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".footwall-", dir=folder) as scratch:
            aside = Path(scratch)
            method(name).write_results(result, aside, part(progress, 0, 0.5))
            reports = [aside / "report.html", *([aside / "report.pdf"] if pdf else [])]
            write_report(name, result, reports, part(progress, 0.5, 1))
            made = sorted(aside.iterdir())
            for file in made:
                refuse_overwriting(folder / file.name, [result.study])
            for file in made:
                file.replace(folder / file.name)
    except OSError as error:
        raise InputError(f"Cannot write to '{folder}': {error.strerror or error}. Choose another folder.") from error
