"""Cautions that travel with a result."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Notice:
    """A "note" says what was done to the data; a "warning" says that the answer may mislead."""

    text: str
    level: Literal["note", "warning"] = "note"

    def __str__(self) -> str:
        return self.text


def warning(text: str) -> Notice:
    return Notice(text, "warning")
