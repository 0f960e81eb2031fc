"""How a workbench presents itself while it is empty. Light to import, so that the window opens at once."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    key: str
    """Its name in the method's EXAMPLES, and its folder under `footwall demo --out`."""
    title: str
    description: str
    credit: str


@dataclass(frozen=True)
class Introduction:
    title: str
    question: str
    purpose: str
    file_filter: str
    examples: tuple[Example, ...]
    blank_start: str = ""
    """The words of a button that starts from the method's `Study()`, for work that needs no file."""
