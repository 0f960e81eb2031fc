"""The flags that say how to read and prepare a command's table."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Protocol

import typer

from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.tables import (
    Correct,
    Declare,
    DeclareMissing,
    Derive,
    Join,
    Keep,
    ReadOptions,
    Role,
    TableSource,
    load_table,
)
from desktop_app.commands.analysis import add_flags, assignment, flag


class TableReader(Protocol):
    def __call__(self, path: Path, layer: str | None = None) -> TableSource: ...


_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "space": " "}
Texts = list[str] | None


def with_table_flags(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags. The command's `read_table` parameter gets a function that applies them to a path."""

    def taker(
        *,
        stack: Annotated[list[Path] | None, typer.Option(metavar="FILE", help=tr("Add this file's rows."))] = None,
        sheet: str | None = flag(ReadOptions, "sheet"),
        encoding: str | None = flag(ReadOptions, "encoding"),
        separator: str | None = flag(ReadOptions, "separator", metavar="comma|semicolon|tab|bar|space"),
        header_row: int | None = flag(ReadOptions, "header_row"),
        units_row: str | None = flag(ReadOptions, "units_row", metavar="yes|no"),
        hidden_rows: str = flag(ReadOptions, "hidden_rows", metavar="use|skip"),
        decimal: str | None = flag(ReadOptions, "decimal", metavar=".|,"),
        date_order: str | None = flag(ReadOptions, "date_order", metavar="day-first|month-first"),
        below_detection: str = flag(ReadOptions, "below_detection", metavar="half|limit|zero|missing"),
        as_text: Annotated[Texts, typer.Option(metavar="COL", help=tr("Keep a column of digits as text."))] = None,
        as_numbers: Annotated[Texts, typer.Option(metavar="COL", help=tr("Read codes such as 045 as numbers."))] = None,
        same_unit: Annotated[Texts, typer.Option(metavar="COL", help=tr("Stack a column unconverted."))] = None,
        role: Annotated[Texts, typer.Option(metavar="COL=ROLE", help="|".join(Role))] = None,
        unit: Annotated[Texts, typer.Option(metavar="COL=UNIT", help=tr("The unit that a column is in."))] = None,
        blanks_below: Annotated[Texts, typer.Option(metavar="COL", help=tr("Its blanks are below detection."))] = None,
        correct: Annotated[Texts, typer.Option(metavar="ROW:COL=VALUE", help=tr("Correct a cell."))] = None,
        missing_code: Annotated[Texts, typer.Option(metavar="[COL=]CODE", help=tr("A code for 'no value'."))] = None,
        join: Annotated[list[Path] | None, typer.Option(metavar="FILE", help=tr("Add this table's columns."))] = None,
        join_by: str | None = flag(Join, "by", metavar="key|nearest|tops|intervals"),
        join_key: str | None = flag(Join, "key", metavar="COL"),
        column: Annotated[Texts, typer.Option(metavar="NAME=FORMULA", help=tr("Add a column by formula."))] = None,
        keep: Annotated[Texts, typer.Option(metavar="RULE", help=tr("Keep only the rows that meet a rule."))] = None,
        **flags: Any,
    ) -> Any:
        def read_table(path: Path, layer: str | None = None) -> TableSource:
            source = TableSource.of(
                path,
                *stack or (),
                sheet=layer or sheet,
                encoding=encoding,
                separator=_SEPARATORS.get(separator or "", separator),
                header_row=header_row,
                units_row=units_row,
                hidden_rows=hidden_rows,
                same_units=same_unit or (),
                decimal=decimal,
                date_order=date_order,
                below_detection=below_detection,
                text_columns=as_text or (),
                number_columns=as_numbers or (),
            ).then(*map(_correction, correct or ()), *map(_missing_code, missing_code or ()))
            declared = _declarations(role or [], unit or [], blanks_below or [])
            # The table's own columns are declared first, since a join goes by their roles and units.
            own = [step for step in declared if load_table(source).find(step.column)]
            return source.then(
                *own,
                *(Join(table=TableSource.of(other), by=join_by, key=join_key) for other in join or ()),
                *map(_derivation, column or ()),
                *(step for step in declared if step not in own),
                *(Keep(rule=rule) for rule in keep or ()),
            )

        return command(read_table=read_table, **flags)

    return add_flags(command, taker, without="read_table")


def _declarations(roles: list[str], units: list[str], blanks: list[str]) -> list[Declare]:
    return [
        *(
            Declare(column=name).edit(role=role.lower())
            for name, role in (assignment(text, "--role") for text in roles)
        ),
        *(Declare(column=name, unit=unit) for name, unit in (assignment(text, "--unit") for text in units)),
        *(Declare(column=name, blanks="below-detection") for name in blanks),
    ]


def _correction(text: str) -> Correct:
    place, value = assignment(text, "--correct")
    row, _, column = place.partition(":")
    if not row.isdecimal() or not column:
        raise InputError("--correct needs ROW:COL=VALUE, not '{text}'.", text=text)
    return Correct(row=int(row), column=column, value=value)


def _missing_code(text: str) -> DeclareMissing:
    column, _, code = text.rpartition("=")
    return DeclareMissing(column=column or None, codes=(code,))


def _derivation(text: str) -> Derive:
    name, formula = assignment(text, "--column")
    return Derive(name=name, formula=formula)
