"""Colours, icons and the style sheet, in light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources


@dataclass(frozen=True)
class Colours:
    dark: bool
    window: str
    surface: str
    stripe: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    highlight: str
    """For the marked item in a plot; distinct from every class colour."""
    good: str
    warning: str
    error: str


LIGHT = Colours(
    dark=False,
    window="#f2f4f6",
    surface="#ffffff",
    stripe="#f7f9fa",
    border="#d5dbe1",
    text="#1c2530",
    muted="#5a6775",
    accent="#0f6c81",
    on_accent="#ffffff",
    selection="#d5ebf0",
    highlight="#d81b60",
    good="#1a7f55",
    warning="#9a5b00",
    error="#b3261e",
)
DARK = Colours(
    dark=True,
    window="#171c22",
    surface="#20272f",
    stripe="#252d36",
    border="#38434f",
    text="#e4e9ee",
    muted="#9ba8b5",
    accent="#4fb8cf",
    on_accent="#0d1418",
    selection="#24505c",
    highlight="#ff5c93",
    good="#57c794",
    warning="#f0b450",
    error="#ff8a80",
)

# Okabe and Ito's colour-blind-safe set, then Paul Tol's muted one.
_CLASS_COLOURS = (
    "#2a86c2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#999933",
    "#7b68c8",
    "#a8456f",
    "#44aa99",
    "#8c8c8c",
    "#cdb74a",
)
_CLASS_SYMBOLS = ("o", "s", "t1", "d", "t", "p", "h")

_current = LIGHT


def colours() -> Colours:
    """Read this while drawing: views are drawn again when the theme changes."""
    return _current


class Hue(int):
    """A place in the run of class colours and symbols. A `colour` stands in for the one at that place."""

    colour: str

    def __new__(cls, index: int, colour: str = "") -> Hue:
        hue = super().__new__(cls, index)
        hue.colour = colour
        return hue


def class_colour(index: int, alpha: int = 255) -> QColor:
    own = index.colour if isinstance(index, Hue) else ""
    return tint(own or _CLASS_COLOURS[index % len(_CLASS_COLOURS)], alpha)


def class_symbol(index: int) -> str:
    return _CLASS_SYMBOLS[index % len(_CLASS_SYMBOLS)]


def tint(colour: str | QColor, alpha: int) -> QColor:
    tinted = QColor(colour)
    tinted.setAlpha(alpha)
    return tinted


def icon(name: str) -> QIcon:
    """A drawing from resources/icons; their one grey reads on both backgrounds."""
    return QIcon(str(resources.ICONS / f"{name}.svg"))


def apply_theme(app: QApplication, dark: bool) -> None:
    global _current
    _current = shades = DARK if dark else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(shades.surface), QColor(shades.window))
    for colour, roles in (
        (shades.surface, (role.Base, role.Button, role.ToolTipBase)),
        (shades.stripe, (role.AlternateBase,)),
        (shades.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (shades.muted, (role.PlaceholderText,)),
        (shades.accent, (role.Highlight, role.Link, role.Accent)),
        (shades.on_accent, (role.HighlightedText,)),
        (shades.border, (role.Mid,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, tint(shades.muted, 170))
    sheet = Template((resources.TEMPLATES / "window.qss").read_text(encoding="utf-8"))
    app.setPalette(palette)
    app.setStyleSheet(sheet.substitute(asdict(shades), icons=resources.ICONS.as_posix()))
