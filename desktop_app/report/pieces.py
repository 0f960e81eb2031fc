"""A report as plain values, ready for any format."""

from dataclasses import dataclass
from typing import Literal

Style = Literal["title", "facts", "finding", "caution", "part", "heading", "subheading", "plain"]
HEADINGS = ("part", "heading", "subheading")
SHORT_TABLE = 12
"""No page ends inside a table of so few rows."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Style = "plain"


@dataclass(frozen=True)
class Picture:
    caption: str
    png: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Grid:
    caption: str
    header: list[str]
    sides: list[str]
    rows: list[list[str]]
    cut: str
    """What is left out, if anything."""


Piece = Paragraph | Picture | Grid


@dataclass(frozen=True)
class Report:
    title: str
    author: str
    footer: str
    language: str
    front: list[Piece]
    """Page 1: for someone who will read nothing else."""
    rest: list[Piece]


def leads_in(pieces: list[Piece], at: int) -> bool:
    """Whether a piece must share its page with the next: a heading, or the words between one and its figure."""
    if at + 1 == len(pieces) or not isinstance(pieces[at], Paragraph):
        return False
    introduces = at > 0 and _is_heading(pieces[at - 1]) and not isinstance(pieces[at + 1], Paragraph)
    return _is_heading(pieces[at]) or introduces


def _is_heading(piece: Piece) -> bool:
    return isinstance(piece, Paragraph) and piece.style in HEADINGS
