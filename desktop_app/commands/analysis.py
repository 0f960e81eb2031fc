"""What the analysis commands share: flags that follow from settings, and running and printing a study."""

import functools
import inspect
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.progress import Progress, part, silent
from algorithms.settings import Settings, explanation_of
from algorithms.sources import map_parts, refuse_overwriting
from algorithms.study import Result, method
from algorithms.tables import TableSource
from algorithms.tables.loading import with_corrections_tied
from desktop_app.commands.report_flags import ReportFlags, with_report_flags
from desktop_app.listed_settings import listed_settings
from desktop_app.project import refuse_other_files, remembered_reports, save_study
from desktop_app.report_options import ReportOptions
from desktop_app.results_folder import results_folder, write_result

_MODEL_OPENING = re.compile(rb'{\s*"\w+":\s*"footwall \w+ model', re.IGNORECASE)
AsJson = Annotated[bool, typer.Option("--json", help=tr("Print the result as one JSON object."))]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help=tr("Write the report and the result files here."))]
Pdf = Annotated[bool, typer.Option("--pdf", help=tr("With --out, write the report as PDF too."))]
Docx = Annotated[bool, typer.Option("--docx", help=tr("With --out, write the report for Word too."))]


def flag(model: type[Settings], name: str, *spellings: str, **options: Any) -> Any:
    """A typer option, to stand as a parameter's default, with the default and help of a declared setting."""
    field = model.model_fields[name]
    return typer.Option(field.default, *spellings, help=explanation_of(field), **options)


def assignment(text: str, flag_name: str) -> tuple[str, str]:
    """The two sides of a flag's NAME=VALUE."""
    name, sign, value = text.partition("=")
    if not sign or not name.strip():
        raise InputError("{flag_name} needs NAME=VALUE, not '{text}'.", flag_name=flag_name, text=text)
    return name.strip(), value.strip()


def add_flags(command: Callable[..., Any], taker: Callable[..., Any], without: str = "") -> Callable[..., Any]:
    """Give `taker`, which takes its own keyword flags and **flags, the signature of both functions for typer."""
    own = [p for p in inspect.signature(taker).parameters.values() if p.kind is p.KEYWORD_ONLY]
    given = inspect.signature(command).parameters.values()
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*given, *own) if p.name != without]
    functools.update_wrapper(taker, command, assigned=("__name__", "__doc__"), updated=())
    taker.__dict__["__signature__"] = inspect.Signature(parameters)
    taker.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return taker


def analysis_command(
    make_study: Callable[..., Settings], write_model: Callable[[Any, Path], None] | None = None
) -> Callable[..., None]:
    """Turn a function from flags to a study, named after its method, into the whole command."""

    def command(
        *,
        settings: Annotated[
            list[str] | None,
            typer.Option(
                "--setting", metavar="PATH=VALUE", help=tr("Any other setting, by the path that --list-settings gives.")
            ),
        ] = None,
        list_settings: Annotated[
            bool, typer.Option("--list-settings", help=tr("Print every setting's path and value, and stop."))
        ] = False,
        as_json: AsJson = False,
        out: Out = None,
        pdf: Pdf = False,
        docx: Docx = False,
        save: Annotated[Path | None, typer.Option(metavar="PROJECT", help=tr("Save the study as a project."))] = None,
        save_model: Annotated[
            Path | None, typer.Option(metavar="FILE", help=tr("Save the model, to apply it to new data."))
        ] = None,
        report: ReportFlags,
        **flags: Any,
    ) -> None:
        name, study = make_study.__name__, with_settings(make_study(**flags), settings)
        if list_settings:
            print("\n".join(f"{each.path} = {each.value}" for each in listed_settings(study)))
            return
        if save:
            refuse_overwriting(save, [study])
            refuse_other_files(save)
        if save_model:
            refuse_overwriting(save_model, [study])
            _refuse_all_but_models(save_model)
        report.check([name])
        options = report.over(remembered_reports(save).get(name) if save else None)
        with place_for_results(out, [study]) as folder:
            result = carry_out(name, study, folder, pdf=pdf, docx=docx, options=options)
        if save_model and write_model:
            write_model(result, save_model)
        if save:
            save_study(
                name,
                map_parts(study, TableSource, with_corrections_tied),
                save,
                options if report != ReportFlags() else None,
            )
        if as_json:
            print_json(described(result))
        else:
            print_answer(result)

    return with_report_flags(add_flags(make_study, command, without="" if write_model else "save_model"))


def _refuse_all_but_models(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            opening = file.read(100)
        if not opening or _MODEL_OPENING.match(opening):
            return
    raise InputError("'{path}' is not a Footwall model, and stays as it is. Choose another name.", path=path)


def place_for_results(out: Path | None, studies: Iterable[Settings]) -> AbstractContextManager[Path | None]:
    return results_folder(out, studies) if out else nullcontext()


def carry_out(
    name: str,
    study: Settings,
    out: Path | None,
    *,
    pdf: bool = False,
    docx: bool = False,
    options: ReportOptions | None = None,
) -> Result:
    with terminal_progress() as progress:
        result = method(name).analyse(study, part(progress, 0, 0.7) if out else progress)
        if out:
            write_result(name, result, out, pdf=pdf, docx=docx, options=options, progress=part(progress, 0.7, 1))
    return result


def described(result: Result) -> dict[str, Any]:
    return {
        **result.summary(),
        "answer": result.answer,
        "notices": [notice.text for notice in result.notices],
    }


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(_plain(content), allow_nan=False))


def print_answer(result: Result) -> None:
    print(result.answer.replace("\u00a0", " "))
    for notice in result.notices:
        print(notice.captioned.replace("\u00a0", " "))


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    columns = progress.BarColumn(), progress.TextColumn("{task.description}", markup=False)
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda fraction, phrase: bar.update(task, completed=fraction, description=phrase)


def with_settings[AnyStudy: Settings](study: AnyStudy, settings: list[str] | None) -> AnyStudy:
    for path, text in (assignment(given, "--setting") for given in settings or ()):
        study = study.edit_at(path, text if isinstance(study.value_at(path), str) else _json_or_text(text))
    return study


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity, so an undefined figure is null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
