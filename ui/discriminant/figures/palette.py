"""The colour of each class: the user's own, the customary one of a fluid, or the next of the theme's."""

import re
from collections.abc import Iterable, Sequence

from algorithms.names import folded
from ui.widgets.theme import Hue

_FLUIDS = {
    r"(oil|油).*(water|水)|(water|水).*(oil|油)": "#44aa99",
    r"(gas|气).*(water|水)|(water|水).*(gas|气)": "#7b68c8",
    r"\boil|油": "#2e9e44",
    r"\bgas\b|气|氣": "#d93025",
    r"water|brine|水": "#2a86c2",
    r"\bdry\b|tight|干|乾": "#8c8c8c",
}
_hues: list[Hue] = []
_chosen: dict[str, str] = {}


def use_classes(classes: Sequence[str], chosen: Iterable[tuple[str, str]]) -> None:
    """Set before drawing a result, as the theme is."""
    global _hues, _chosen
    _chosen = dict(chosen)
    _hues = hues(classes)


def hues(classes: Sequence[str]) -> list[Hue]:
    """A class keeps its colour when the order changes."""
    usual = [
        next((colour for words, colour in _FLUIDS.items() if re.search(words, folded(name))), "") for name in classes
    ]
    # River water and sea water must not both be blue.
    if "" in usual or len(set(usual)) < len(usual):
        usual = [""] * len(classes)
    return [
        Hue(sorted(classes).index(name), _chosen.get(name, colour)) for name, colour in zip(classes, usual, strict=True)
    ]


def hues_at(positions: Iterable[int]) -> list[int]:
    return [_hues[at] if at < len(_hues) else at for at in positions]
