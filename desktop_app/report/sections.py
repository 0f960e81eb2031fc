"""The sections that a report can have, and those that the user has chosen."""

import importlib
from functools import partial

from algorithms.messages import message
from algorithms.study import Result
from desktop_app.report.provenance import data_files, notes_of, settings_table
from desktop_app.report_options import ReportOptions
from ui.shell.report_content import Outline, Section

EVERY_SECTION = "all"


def outline_of(method: str) -> Outline:
    outline: Outline = importlib.import_module(f"ui.{method}.report").OUTLINE
    return outline


def sections_of(method: str) -> list[Section]:
    """In the report's order."""
    outline = outline_of(method)
    settings = partial(settings_table, shown_elsewhere=outline.shown_settings)
    every = (
        Section("notices", message("What was done to the data"), notes_of, applies=notes_of, in_appendix=True),
        *outline.sections,
        Section("settings", message("Settings that differ from the defaults"), settings, in_appendix=True),
        Section("files", message("Data files"), data_files, applies=data_files, in_appendix=True),
    )
    return sorted(every, key=lambda section: (section.in_appendix, section.id == "method"))


def is_chosen(section: Section, result: Result, options: ReportOptions) -> bool:
    choices = dict(options.sections)
    return choices.get(section.id, choices.get(EVERY_SECTION, bool(section.usual(result))))
