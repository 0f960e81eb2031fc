"""A study's settings in words, one by one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from algorithms.messages import tr
from algorithms.settings import Settings, labels_of, title_of, unit_of
from algorithms.sources import Source

MOST_ITEMS = 12


class ListedSetting(NamedTuple):
    path: str
    title: str
    value: str
    is_default: bool


def listed_settings(settings: Settings, prefix: str = "") -> Iterator[ListedSetting]:
    for name, field in type(settings).model_fields.items():
        value, path = getattr(settings, name), prefix + name
        if isinstance(value, Settings) and not isinstance(value, Source):
            yield from listed_settings(value, f"{path}.")
        else:
            text = labels_of(field).get(value) or _text(value)
            unit = unit_of(field) if isinstance(value, int | float) else ""
            title = title_of(field) or name.replace("_", " ").capitalize()
            yield ListedSetting(path, title, f"{text} {unit}".strip(), value == field.default)


def _text(value: Any) -> str:
    if isinstance(value, Source):
        return value.name
    if isinstance(value, Settings):
        given = (each for each in listed_settings(value) if not each.is_default)
        return f"({', '.join(f'{each.title}: {each.value}' for each in given)})"
    if isinstance(value, tuple) and value:
        texts = [f"({_text(item)})" if isinstance(item, tuple) else _text(item) for item in value[:MOST_ITEMS]]
        rest = [tr("{count:,} more", count=len(value) - MOST_ITEMS)] if value[MOST_ITEMS:] else []
        return "; ".join(texts + rest)
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if value in (None, ()):
        return tr("none")
    return f"{value:.12g}" if isinstance(value, float) else str(value)
