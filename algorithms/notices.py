"""Cautions that travel with a result."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from algorithms.messages import Message, Text, message, tr


@dataclass(frozen=True)
class Notice:
    """A "note" says what was done to the data; a "warning" says what limits the answer."""

    message: Message
    level: Literal["note", "warning"] = "note"

    @property
    def text(self) -> str:
        return str(self.message)

    @property
    def captioned(self) -> str:
        if self.level == "warning":
            return tr("Warning: {text}", text=self.message)
        return tr("Note: {text}", text=self.message)

    def __str__(self) -> str:
        return self.text


def note(template: Text, /, **values: Hashable) -> Notice:
    return Notice(message(template, **values))


def warning(template: Text, /, **values: Hashable) -> Notice:
    return Notice(message(template, **values), "warning")
