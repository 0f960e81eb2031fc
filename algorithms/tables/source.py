"""A table as a study holds it: its files, how to read them, and the steps that prepare it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field

from algorithms.errors import InputError
from algorithms.messages import Text, message, plural, tr
from algorithms.phrases import commas
from algorithms.settings import Settings, setting
from algorithms.sources import Source
from algorithms.tables.options import AUTOMATIC, ROLE_NAMES, ReadOptions, Role

if TYPE_CHECKING:
    import pandas as pd


class Correct(Settings):
    """Change one cell.

    Parameters
    ----------
    row, column
        Where it is.
    value : str
        Its new text.
    """

    step: Literal["correct"] = "correct"
    row: int
    column: str
    value: str
    was: str | None = None
    """The cell as it stood. If an updated file has something else there, the correction is not made."""
    sample: tuple[tuple[str, str], ...] = ()
    """The columns and cells that tell this sample from the others, by which it is found if its row moves."""

    def describe(self) -> Text:
        if not self.value:
            return message("Set {column} in row {row} to missing", column=self.column, row=self.row)
        return message("Set {column} in row {row} to {value}", column=self.column, row=self.row, value=self.value)


class Declare(Settings):
    """What the user knows of a column. None leaves it as Footwall judged it.

    Parameters
    ----------
    column : str
        Its name.
    role, unit, blanks
        What it is for, its unit, and what its empty cells mean.
    """

    step: Literal["declare"] = "declare"
    column: str
    role: Role | None = None
    unit: str | None = None
    """The unit that the numbers are in; they are not converted."""
    blanks: Literal["below-detection"] | None = None

    def describe(self) -> Text:
        facts: list[Text] = [ROLE_NAMES[self.role]] if self.role else []
        if self.unit is not None:
            facts.append(self.unit or message("no unit"))
        if self.blanks:
            facts.append(message("blanks are below detection"))
        return message("{column}: {facts}", column=self.column, facts=commas(facts))


class DeclareMissing(Settings):
    """Read some codes as missing values."""

    step: Literal["missing"] = "missing"
    column: str | None = setting(
        None, "Column", "The column that uses the codes.", labels={None: message("Every column")}
    )
    codes: tuple[str, ...] = setting((), "Codes", "Values that mean 'no value', with semicolons between: ?; 9999")

    def describe(self) -> Text:
        if not self.column:
            return message("{codes} is missing in every column", codes=commas(self.codes))
        return message("{codes} is missing in {column}", codes=commas(self.codes), column=self.column)


class Keep(Settings):
    """Keep the rows that meet a rule."""

    step: Literal["keep"] = "keep"
    rule: str = setting("", "Keep rows where", 'The rows to keep, such as Depth > 3000 and Well = "A-1".')

    def describe(self) -> Text:
        return message("Keep rows where {rule}", rule=self.rule)


class Derive(Settings):
    """Add a column by formula."""

    step: Literal["derive"] = "derive"
    name: str = setting("", "Name", "The new column's name. An existing name replaces that column.")
    formula: str = setting("", "Formula", "Such as C2 / C3, or hour(Time).")

    def describe(self) -> Text:
        return f"{self.name} = {self.formula}"


class Join(Settings):
    """Add another table's columns. Names left as None are found by Footwall, and a notice gives them.

    Parameters
    ----------
    table : TableSource
        The other table.
    """

    step: Literal["join"] = "join"
    table: TableSource
    by: Literal["key", "nearest", "tops", "intervals"] | None = setting(
        None,
        "Match by",
        "How a row finds its partner in the other table.",
        labels={
            **AUTOMATIC,
            "nearest": message("Nearest depth"),
            "intervals": message("From-to intervals"),
            "key": message("Key"),
            "tops": message("Tops"),
        },
    )
    key: str | None = setting(None, "Key here", "The sample, or for depths the well, in this table.", labels=AUTOMATIC)
    other_key: str | None = setting(None, "Key there", "The same in the other table.", labels=AUTOMATIC)
    depth: str | None = setting(None, "Depth here", "The depth in this table.", labels=AUTOMATIC)
    top: str | None = setting(None, "Depth or top there", "The other table's depth, top or from.", labels=AUTOMATIC)
    base: str | None = setting(None, "Base there", "Where the other table's intervals end.", labels=AUTOMATIC)
    tolerance: float | None = setting(
        None, "Within", "The farthest that a nearest depth may be.", labels={None: message("The finer spacing")}, ge=0
    )

    def describe(self) -> Text:
        return message("Join {table}", table=self.table.name)


class Mark(Settings):
    """Leave chosen samples out or, with a column, give them a value in it. Make one with `marking`."""

    step: Literal["mark"] = "mark"
    samples: tuple[tuple[int, int], ...] = Field(min_length=1)
    """Each one's row, and a fingerprint of its cells in the `telling` columns."""
    telling: tuple[str, ...] = Field(min_length=1)
    column: str | None = None
    value: str = ""

    def describe(self) -> Text:
        if self.column is None:
            return plural("Leave out {count} chosen sample", "Leave out {count:,} chosen samples", len(self.samples))
        return plural(
            "Label {count} chosen sample {value}",
            "Label {count:,} chosen samples {value}",
            len(self.samples),
            value=self.value or "?",
        )


class WellPicks(Settings):
    well: str
    intervals: tuple[tuple[float, float], ...]


class PickShows(Settings):
    """Turn a continuous gas log into a row for each show."""

    step: Literal["shows"] = "shows"
    gas: str
    label: str
    contrast: float
    picks: tuple[WellPicks, ...] = ()
    """Wells whose shows are given, not picked."""

    def describe(self) -> Text:
        return message("Pick the shows in {gas}", gas=self.gas)


Step = Correct | Declare | DeclareMissing | Keep | Derive | Join | Mark | PickShows


class TableSource(Settings):
    """Files, how to read them, and the steps that prepare them. Make one with `TableSource.of(path)`.

    Parameters
    ----------
    files : tuple[Source, ...]
        Several are stacked.
    options : ReadOptions
        How they are read.
    steps : tuple[Annotated[Step, Field(discriminator='step')], ...]
        Applied in order.
    """

    files: tuple[Source, ...] = Field(min_length=1)
    options: ReadOptions = ReadOptions()
    steps: tuple[Annotated[Step, Field(discriminator="step")], ...] = ()

    @classmethod
    def of(cls, *paths: Path | str, **options: Any) -> Self:
        """One file, or several to be stacked, such as a LAS file for each well."""
        return cls(files=tuple(map(Source.of, paths)), options=ReadOptions(**options))

    @classmethod
    def of_text(cls, text: str, name: str = "Pasted table") -> Self:
        if not text.strip():
            raise InputError("There is no table to paste. Copy the cells, with their header, first.")
        content = text.encode("utf-8-sig", errors="replace")
        return cls(files=(Source.of_bytes(f"{name}.txt", content),))

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, name: str = "Table") -> Self:
        options = ReadOptions(encoding="utf-8", separator=",", header_row=1, units_row="no", decimal=".")
        return cls(files=(Source.of_bytes(f"{name}.csv", frame.to_csv(index=False).encode()),), options=options)

    @property
    def name(self) -> str:
        first, *others = self.files
        return tr("{name} and {count} more", name=first.name, count=len(others)) if others else first.name

    def then(self, *steps: Step) -> Self:
        return self.edit(steps=(*self.steps, *steps))
