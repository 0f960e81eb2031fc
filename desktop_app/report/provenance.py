"""The closing sections of every report: the data and the settings that made it."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from algorithms.messages import heading, tr
from algorithms.settings import Settings, labels_of, title_of, unit_of
from algorithms.sources import Source, sources_of
from ui.shell.report_content import Section, Tabular


def data_section(study: Settings) -> Section:
    files = pd.DataFrame(
        [(source.name, source.checksum) for source in sources_of(study)], columns=[heading("File"), "SHA-256"]
    )
    return Section(tr("Data"), (Tabular("", files),) if len(files) else (tr("This study reads no file."),))


def settings_section(study: Settings) -> Section:
    return Section(
        tr("Settings"),
        (Tabular("", pd.DataFrame(_rows(study, ""), columns=[heading("Setting"), heading("Value"), heading("Path")])),),
    )


def _rows(settings: Settings, prefix: str) -> Iterator[tuple[str, str, str]]:
    for name, field in type(settings).model_fields.items():
        value, path = getattr(settings, name), prefix + name
        if isinstance(value, Settings) and not isinstance(value, Source):
            yield from _rows(value, f"{path}.")
        else:
            text = labels_of(field).get(value) or _text(value)
            unit = unit_of(field) if isinstance(value, int | float) else ""
            yield title_of(field) or name.replace("_", " ").capitalize(), f"{text} {unit}".strip(), path


def _text(value: Any) -> str:
    if isinstance(value, Source):
        return value.name
    if isinstance(value, Settings):
        given = ((name, item) for name, item in value.__dict__.items() if item not in (None, (), ""))
        return f"({', '.join(f'{name} = {_text(item)}' for name, item in given)})"
    if isinstance(value, tuple) and value:
        return "; ".join(f"({_text(item)})" if isinstance(item, tuple) else _text(item) for item in value)
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if value in (None, ()):
        return tr("none")
    return f"{value:.12g}" if isinstance(value, float) else str(value)
