"""A table as a study holds it: its files, how to read them, and the steps that prepare it."""

from pathlib import Path
from typing import Any, Self

import pandas as pd

from algorithms.settings import Settings
from algorithms.sources import Source


class ReadOptions(Settings):
    """Choices that override what Footwall finds in a file."""


class TableSource(Settings):
    files: tuple[Source, ...]
    options: ReadOptions = ReadOptions()

    @classmethod
    def of(cls, *paths: Path | str, **options: Any) -> Self:
        """One file, or several to be stacked, such as a LAS file for each well."""
        return cls(files=tuple(map(Source.of, paths)), options=ReadOptions(**options))

    @classmethod
    def of_text(cls, text: str, name: str = "Pasted table") -> Self:
        return cls(files=(Source.of_bytes(f"{name}.txt", text.encode()),))

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, name: str = "Table") -> Self:
        return cls(files=(Source.of_bytes(f"{name}.csv", frame.to_csv(index=False).encode()),))

    @property
    def name(self) -> str:
        others = len(self.files) - 1
        return self.files[0].name + (f" and {others} more" if others else "")
