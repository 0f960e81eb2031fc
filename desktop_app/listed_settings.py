"""A study's settings in words, one by one."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from algorithms.messages import message, tr
from algorithms.phrases import listed
from algorithms.settings import Settings, labels_of, title_of, unit_of
from algorithms.sources import Source

MOST_ITEMS = 12
_TITLES = {
    "area": message("Study area"),
    "attribute": message("Attribute"),
    "answer": message("Answer"),
    "background": message("Rolling background"),
    "classes": message("Classes"),
    "corners": message("Corners"),
    "criterion": message("Criterion"),
    "crs": message("Coordinate system"),
    "deposits": message("Deposits"),
    "excluded": message("Left out"),
    "file": message("File"),
    "files": message("File"),
    "formula": message("Formula"),
    "from_layer": message("Starts from"),
    "gas": message("Gas"),
    "groups": message("Then"),
    "intervals": message("Intervals"),
    "last_step": message("Last step"),
    "layers": message("Layer"),
    "name": message("Name"),
    "non_deposits": message("Non-deposit sites"),
    "off": message("Switched off"),
    "outlines": message("Drawn outlines"),
    "parcels": message("Polygons to rank"),
    "saved_model": message("Saved model"),
    "steps": message("Preparation"),
    "table": message("Table"),
    "tenements": message("Tenements"),
    "truth": message("True class"),
    "well": message("Well"),
    "zero_denominator": message("Division by zero gives"),
}
"""For the settings that no form shows, and that therefore declare no title."""


class ListedSetting(NamedTuple):
    path: str
    value: str


def listed_settings(settings: Settings, prefix: str = "") -> Iterator[ListedSetting]:
    """Every setting, by the path that --setting takes."""
    for name, field in type(settings).model_fields.items():
        value = getattr(settings, name)
        if isinstance(value, Settings) and not isinstance(value, Source):
            yield from listed_settings(value, f"{prefix}{name}.")
        else:
            yield ListedSetting(prefix + name, _in_words(value, field, prefix + name, ()))


def changed_settings(
    settings: Settings, left_out: Collection[str], prefix: str = "", within: str = ""
) -> Iterator[tuple[str, str, str]]:
    """The title, the item's name if it is one of a list, and the value of each setting that is not the default."""
    for name, field, value in _changed(settings, left_out, prefix):
        title, path = _title(name, field), prefix + name
        if isinstance(value, Settings) and not isinstance(value, Source):
            # A group that is always there, such as `selection`, only sorts its settings.
            holds_data = not isinstance(field.default, Settings)
            yield from changed_settings(value, left_out, f"{path}.", within or (title if holds_data else ""))
            continue
        if within:
            title = within if name in ("file", "files") else tr("{title}: {value}", title=within, value=title)
        if isinstance(value, tuple) and all(isinstance(it, Settings) and not isinstance(it, Source) for it in value):
            for item in value:
                own_name = "" if hasattr(item, "describe") else getattr(item, "name", "")
                if text := _described(item, path, [*left_out, f"{path}.name"]):
                    yield title, own_name, text
        else:
            yield title, "", _in_words(value, field, path, left_out)


def _changed(settings: Settings, left_out: Collection[str], prefix: str) -> Iterator[tuple[str, FieldInfo, Any]]:
    for name, field in type(settings).model_fields.items():
        if (value := getattr(settings, name)) != field.default and prefix + name not in left_out:
            yield name, field, value


def _title(name: str, field: FieldInfo) -> str:
    return title_of(field) or str(_TITLES.get(name, name.replace("_", " ").capitalize()))


def _described(settings: Settings, path: str, left_out: Collection[str]) -> str:
    if hasattr(settings, "describe"):
        return str(settings.describe())
    parts = []
    for name, field, value in _changed(settings, left_out, f"{path}."):
        text = _in_words(value, field, f"{path}.{name}", left_out)
        is_group = isinstance(value, Settings) and not isinstance(value, Source)
        parts.append(text if is_group else tr("{title}: {value}", title=_title(name, field), value=text))
    return "; ".join(filter(None, parts))


def _in_words(value: Any, field: FieldInfo, path: str, left_out: Collection[str]) -> str:
    def words(item: Any) -> str:
        if isinstance(item, Source):
            return item.name
        if isinstance(item, Settings):
            return _described(item, path, left_out)
        if isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str):
            return " → ".join(map(words, item))
        return f"({', '.join(map(words, item))})" if isinstance(item, tuple) else _plain(item)

    if isinstance(value, tuple) and value:
        bracketed = len(value) > 1 and isinstance(value[0], Settings) and not isinstance(value[0], Source)
        return str(listed((f"({words(item)})" if bracketed else words(item) for item in value), MOST_ITEMS))
    unit = unit_of(field) if isinstance(value, int | float) else ""
    return f"{labels_of(field).get(value) or (tr('none') if value == () else words(value))} {unit}".strip()


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if value is None:
        return tr("none")
    return f"{value:.12g}" if isinstance(value, float) else str(value)
