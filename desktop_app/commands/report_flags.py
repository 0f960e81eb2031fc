"""The flags that say what a report holds."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import typer

from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.phrases import suggestion
from desktop_app.report_options import ReportOptions

Texts = list[str] | None


@dataclass(frozen=True)
class ReportFlags:
    """What was typed, which goes before what a project remembers."""

    changes: dict[str, Any] = field(default_factory=dict)
    sections: dict[str, bool] = field(default_factory=dict)

    def over(self, options: ReportOptions | None) -> ReportOptions:
        options = options or ReportOptions(format="html")
        kept = {} if "all" in self.sections else dict(options.sections)
        return options.edit(**self.changes, sections=tuple((kept | self.sections).items()))

    def check(self, methods: Sequence[str]) -> None:
        """Refuse bad values before the analysis takes its time."""
        self.over(None)
        if self.sections:
            from desktop_app.report.sections import EVERY_SECTION, sections_of

            known = dict.fromkeys([*(it.id for name in methods for it in sections_of(name)), EVERY_SECTION])
            for name in self.sections.keys() - known:
                raise InputError(
                    "A report has no section '{name}'. {remedy}", name=name, remedy=suggestion(name, known)
                )


def _typed(
    *,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help=tr("The report's title."))] = None,
    project_name: Annotated[
        str | None, typer.Option(metavar="TEXT", help=tr("The project, site or client, for page 1."))
    ] = None,
    author: Annotated[str | None, typer.Option(metavar="TEXT", help=tr("Who the report is from."))] = None,
    date: Annotated[str | None, typer.Option(metavar="TEXT", help=tr("The report's date, if not today."))] = None,
    paragraph: Annotated[
        str | None, typer.Option(metavar="TEXT", help=tr("Your own words, after the finding."))
    ] = None,
    section: Annotated[Texts, typer.Option(metavar="ID", help=tr("Put a section in the report, or 'all'."))] = None,
    no_section: Annotated[Texts, typer.Option(metavar="ID", help=tr("Leave a section out, or 'all'."))] = None,
    report_language: Annotated[
        str | None, typer.Option(metavar="en|zh", help=tr("The report's language, if it is not the program's."))
    ] = None,
) -> ReportFlags:
    given = {
        "title": title,
        "project": project_name,
        "author": author,
        "date": date,
        "paragraph": paragraph,
        "language": report_language,
    }
    sections = dict.fromkeys(section or (), True) | dict.fromkeys(no_section or (), False)
    return ReportFlags({name: value for name, value in given.items() if value is not None}, sections)


def with_report_flags(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags. The command's `report` parameter gets them as `ReportFlags`."""
    own = inspect.signature(_typed).parameters

    @functools.wraps(command)
    def taker(**flags: Any) -> Any:
        return command(report=_typed(**{name: flags.pop(name) for name in own}), **flags)

    others = [it for it in inspect.signature(command).parameters.values() if it.name != "report"]
    parameters = [it.replace(kind=it.KEYWORD_ONLY) for it in (*others, *own.values())]
    taker.__dict__["__signature__"] = inspect.Signature(parameters)
    taker.__annotations__ = {it.name: it.annotation for it in parameters}
    return taker
