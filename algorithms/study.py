"""The shape that the three methods share."""

import importlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from algorithms.notices import Notice
from algorithms.progress import Progress

if TYPE_CHECKING:
    from algorithms.settings import Settings

METHODS = ("discriminant", "prospectivity", "causal")


class Result(Protocol):
    """What `analyse` returns: a frozen dataclass with at least these members."""

    @property
    def study(self) -> Settings: ...

    @property
    def notices(self) -> tuple[Notice, ...]: ...

    @property
    def answer(self) -> str:
        """The finding in a sentence or two."""

    def summary(self) -> dict[str, Any]:
        """The main figures as plain JSON values."""


class Method(Protocol):
    """What each of the packages named in METHODS offers."""

    Study: type[Settings]
    EXAMPLES: Mapping[str, Callable[[], Settings]]

    def analyse(self, study: Any, progress: Progress = ...) -> Result: ...

    def write_results(self, result: Any, folder: Path, progress: Progress = ...) -> None:
        """Write the result's tables, maps or networks into an existing folder."""


def method(name: str) -> Method:
    """Imported on demand, because each method brings heavy libraries that the others do not need."""
    return cast(Method, importlib.import_module(f"algorithms.{name}"))
