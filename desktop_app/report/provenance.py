"""The closing sections of every report: the data and the settings that made it."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from algorithms.settings import Settings
from algorithms.sources import Source, sources_of
from ui.report_content import Section, Tabular


def data_section(study: Settings) -> Section:
    files = pd.DataFrame([(source.name, source.checksum) for source in sources_of(study)], columns=["File", "SHA-256"])
    return Section("Data", (Tabular("", files),) if len(files) else ("This study reads no file.",))


def settings_section(study: Settings) -> Section:
    return Section("Settings", (Tabular("", pd.DataFrame(_rows(study, ""), columns=["Setting", "Value", "Path"])),))


def _rows(settings: Settings, prefix: str) -> Iterator[tuple[str, str, str]]:
    for name, field in type(settings).model_fields.items():
        value, path = getattr(settings, name), prefix + name
        if isinstance(value, Settings) and not isinstance(value, Source):
            yield from _rows(value, f"{path}.")
        else:
            shown: Any = field.json_schema_extra or {}
            text = shown.get("labels", {}).get(value) or _text(value)
            unit = f" {shown['unit']}" if shown.get("unit") and isinstance(value, int | float) else ""
            yield field.title or name.replace("_", " ").capitalize(), text + unit, path


def _text(value: Any) -> str:
    if isinstance(value, Source):
        return value.name
    if isinstance(value, Settings):
        given = ((name, item) for name, item in value.__dict__.items() if item not in (None, (), ""))
        return f"({', '.join(f'{name} = {_text(item)}' for name, item in given)})"
    if isinstance(value, tuple) and value:
        return "; ".join(f"({_text(item)})" if isinstance(item, tuple) else _text(item) for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, ()) else f"{value:.12g}" if isinstance(value, float) else str(value)
