"""Where a report's figures come from: the data, what was done to them, and the settings."""

from collections import defaultdict
from collections.abc import Collection

import pandas as pd

import resources
from algorithms.messages import heading, tr
from algorithms.phrases import listed
from algorithms.settings import Settings
from algorithms.sources import Source, sources_of
from algorithms.study import Result, method
from desktop_app.listed_settings import changed_settings
from ui.shell.introduction import Example
from ui.shell.page import introduction_of
from ui.shell.report_content import Block, Tabular
from ui.widgets.text import without_flags

MOST_LISTED = 60
SHARE_OF_AN_EXAMPLE = 0.7


def example_in(name: str, study: Settings) -> Example | None:
    """The bundled example whose data the study rests on, whatever else has been edited."""
    checksums = {source.name: source.checksum for source in sources_of(study)}
    for example in introduction_of(name).examples:
        file = resources.EXAMPLES / example.file
        if not example.file:
            stated = _stated_figures(method(name).EXAMPLES[example.key]())
            if len(stated & _stated_figures(study)) > SHARE_OF_AN_EXAMPLE * len(stated):
                return example
        elif file.name in checksums and checksums[file.name] == Source.of(file).checksum:
            return example
    return None


def _stated_figures(study: Settings) -> set[object]:
    """A typed network's names follow the language, so it is known by its figures."""
    return {(node.probabilities, node.gate, node.failure) for node in study.value_at("nodes")}


def title_for(name: str, study: Settings) -> str:
    """The title of a report that the user has given none."""
    example = example_in(name, study)
    return str(example.report_title if example else introduction_of(name).report_title)


def notes_of(result: Result) -> list[str]:
    return list(dict.fromkeys(without_flags(notice.text) for notice in result.notices if notice.level == "note"))


def data_files(result: Result) -> list[Block]:
    files = dict.fromkeys((source.name, source.checksum) for source in sources_of(result.study))
    frame = pd.DataFrame(list(files), columns=[heading("File"), "SHA-256"])
    return [Tabular("", frame, most_rows=len(frame))] if files else []


def settings_table(result: Result, shown_elsewhere: Collection[str]) -> list[Block]:
    """Items of one list that are set alike, such as the columns switched off, share a row."""
    names_of = defaultdict(list)
    for title, name, value in changed_settings(result.study, shown_elsewhere):
        names_of[title, value].append(name)
    rows = [
        (tr("{title}: {value}", title=title, value=listed(names, 12)) if any(names) else title, value)
        for (title, value), names in names_of.items()
    ]
    return [Tabular("", pd.DataFrame(rows, columns=[heading("Setting"), heading("Value")]), most_rows=MOST_LISTED)]
