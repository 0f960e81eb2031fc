"""A folder of results, which holds exactly one run and beside it whatever the user put there."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from algorithms.errors import InputError
from algorithms.io.atomic import cannot_write, refuse_read_only, scratch_folder
from algorithms.phrases import quoted
from algorithms.progress import Progress, part, silent
from algorithms.settings import Settings
from algorithms.sources import file_checksum, refuse_overwriting
from algorithms.study import Result, method
from desktop_app.report_options import ReportOptions

LISTING = ".footwall-results.json"
"""The files that Footwall wrote in the folder, with their checksums."""


@contextmanager
def results_folder(folder: Path, studies: Iterable[Settings]) -> Iterator[Path]:
    """Yield a place to write in. Its files then take the place of the earlier run's: all of them, or none."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder) as scratch:
            new = scratch / "new"
            new.mkdir()
            yield new
            made = {name: file_checksum(new / name) for name in _files_in(new)}
            earlier = _earlier_run(folder)
            for name in {*made, *earlier}:
                refuse_overwriting(folder / name, studies)
                refuse_read_only(folder / name)
            _refuse_users_files(folder, made, earlier)
            (new / LISTING).write_text(json.dumps(made, indent=1), encoding="utf-8")
            leaving = [(folder / name, scratch / "old" / name) for name in (*earlier, LISTING)]
            arriving = [(new / name, folder / name) for name in (LISTING, *made)]
            _move_all([(old, away) for old, away in leaving if old.exists()] + arriving)
        for emptied in {(folder / name).parent for name in earlier} - {folder}:
            with suppress(OSError):
                emptied.rmdir()
    except OSError as error:
        raise cannot_write(folder, error) from error


def write_result(
    name: str,
    result: Result,
    folder: Path,
    *,
    pdf: bool = False,
    docx: bool = False,
    options: ReportOptions | None = None,
    progress: Progress = silent,
) -> None:
    from desktop_app.report.writing import write_report

    folder.mkdir(exist_ok=True)
    method(name).write_results(result, folder, part(progress, 0, 0.5))
    options = options or ReportOptions(format="html")
    formats = {"html": True, "pdf": pdf, "docx": docx, options.format: True}
    reports = [folder / f"report.{ending}" for ending, wanted in formats.items() if wanted]
    write_report(name, result, reports, options, part(progress, 0.5, 1))


def _files_in(folder: Path) -> list[str]:
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())


def _earlier_run(folder: Path) -> dict[str, str]:
    """The listed files that are still there. A listing cannot name anything outside its folder."""
    try:
        listing = dict(json.loads((folder / LISTING).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}
    inside = (name for name in listing if (folder / name).resolve().is_relative_to(folder.resolve()))
    return {name: listing[name] for name in inside if (folder / name).is_file() and ".." not in name and name[0] != "/"}


def _refuse_users_files(folder: Path, made: dict[str, str], earlier: dict[str, str]) -> None:
    """A result that the user has edited is theirs too."""
    foreign = [name for name in made if name not in earlier and (folder / name).exists()]
    edited = [name for name, checksum in earlier.items() if file_checksum(folder / name) != checksum]
    if foreign or edited:
        raise InputError(
            "'{folder}' holds {files}, which Footwall did not write or which changed since. Nothing was replaced. "
            "Move that away, or choose another folder.",
            folder=folder,
            files=quoted(sorted(foreign + edited)),
        )


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """A file that is open elsewhere cannot be moved on Windows; the moves made so far are then undone."""
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            done.append((source, target))
    except BaseException as error:
        for earlier_source, earlier_target in reversed(done):
            earlier_target.replace(earlier_source)
        if isinstance(error, OSError):
            raise cannot_write(source.name, error) from error
        raise
