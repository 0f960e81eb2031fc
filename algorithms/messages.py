"""What a person reads: whole-sentence templates with named values, put into their language when shown."""

import gettext
from collections.abc import Callable, Hashable
from dataclasses import dataclass

_WIDE_STOPS = ("。", "？", "！")

_catalogue = gettext.NullTranslations()


def use_catalogue(catalogue: gettext.NullTranslations) -> None:
    """Render every message through this gettext catalogue from now on."""
    global _catalogue
    _catalogue = catalogue


@dataclass(frozen=True)
class Message:
    """Text that `str` renders, so a cached result or a declared setting follows a change of language."""

    render: Callable[..., str]
    parts: tuple[Hashable, ...]

    def __str__(self) -> str:
        return self.render(*self.parts)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


Text = str | Message
"""A `str` here is the user's own text, or a figure, and is never translated."""


def message(template: Text, /, **values: Hashable) -> Message:
    """A template in `str.format`'s notation, with its values. A message passes through as it is."""
    return template if isinstance(template, Message) else Message(_translated, (template, *values.items()))


def plural(one: str, many: str, count: int, /, **values: Hashable) -> Message:
    """A message whose wording follows `count`, which its templates can show as {count}."""
    return Message(_translated_by_count, (one, many, int(count), *values.items()))


def tr(template: str, /, **values: Hashable) -> str:
    """A message that is shown at once."""
    return _translated(template, *values.items())


def untranslated(template: str, /) -> str:
    """Mark a template that several declarations share, so that it reaches the catalogue."""
    return template


def heading(name: str, /) -> str:
    """Mark a column of a result table. The name is its stable id, in frames and in files; `heading_text` shows it."""
    return name


def heading_text(name: str) -> str:
    return _catalogue.pgettext("heading", name)


def sentences(*texts: Text | None) -> Message:
    """Whole sentences in a row; those that are None or blank are left out."""
    return Message(_as_sentences, tuple(filter(None, texts)))


def lines(*texts: Text | None) -> Message:
    """The same, each on a line of its own."""
    return Message(_as_lines, tuple(filter(None, texts)))


def _translated(template: str, *values: tuple[str, Hashable]) -> str:
    text = _catalogue.gettext(template)
    return text.format_map(dict(values)) if values else text


def _translated_by_count(one: str, many: str, count: int, *values: tuple[str, Hashable]) -> str:
    return _catalogue.ngettext(one, many, count).format(count=count, **dict(values))


def _as_sentences(*texts: Text) -> str:
    # A Chinese stop is as wide as a character, and takes no space after it.
    return "".join(text if text.endswith(_WIDE_STOPS) else f"{text} " for text in map(str, texts)).removesuffix(" ")


def _as_lines(*texts: Text) -> str:
    return "\n".join(map(str, texts))
