"""How a workbench presents itself while it is empty. Light to import, so that the window opens at once."""

from dataclasses import dataclass

from algorithms.messages import Text


@dataclass(frozen=True)
class Example:
    key: str
    """Its name in the method's EXAMPLES, and its folder under `footwall demo --out`."""
    title: Text
    description: Text
    credit: Text
    report_title: Text
    provenance: Text
    """Whose the data are and what they cannot show, for page 1 of any report that rests on them."""
    file: str = ""
    """Its main data file, under the examples' folder."""


@dataclass(frozen=True)
class Introduction:
    title: Text
    question: Text
    report_title: Text
    purpose: Text
    file_filter: Text
    examples: tuple[Example, ...]
    blank_start: Text = ""
    """The words of a button that starts from the method's `Study()`, for work that needs no file."""
