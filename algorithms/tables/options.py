"""The user's say in how a file is read."""

from enum import StrEnum
from typing import Literal

from algorithms.messages import message
from algorithms.settings import Settings, setting

AUTOMATIC = {None: message("Automatic")}


class Role(StrEnum):
    """What a column is for."""

    MEASUREMENT = "measurement"
    CATEGORY = "category"
    CODE = "code"
    IDENTIFIER = "identifier"
    WELL = "well"
    DEPTH = "depth"
    COORDINATE = "coordinate"
    DATE = "date"
    WEIGHT = "weight"
    TEXT = "text"


ROLE_NAMES = {
    Role.MEASUREMENT: message("measurement"),
    Role.CATEGORY: message("category"),
    Role.CODE: message("code"),
    Role.IDENTIFIER: message("identifier"),
    Role.WELL: message("well or site"),
    Role.DEPTH: message("depth"),
    Role.COORDINATE: message("coordinate"),
    Role.DATE: message("date"),
    Role.WEIGHT: message("weight"),
    Role.TEXT: message("free text"),
}


class ReadOptions(Settings):
    """None leaves a choice to Footwall."""

    sheet: str | None = setting(
        None,
        "Sheet",
        "The workbook's sheet that holds the table; * stacks all that have its columns.",
        labels=AUTOMATIC,
    )
    encoding: str | None = setting(
        None, "Encoding", "How the file stores its letters, such as utf-8, gb18030 or cp1251.", labels=AUTOMATIC
    )
    separator: Literal[",", ";", "\t", "|", " "] | None = setting(
        None,
        "Separator",
        "What stands between two cells.",
        labels={
            **AUTOMATIC,
            ",": message("Comma"),
            ";": message("Semicolon"),
            "\t": message("Tab"),
            "|": message("Bar"),
            " ": message("Spaces"),
        },
    )
    header_row: int | None = setting(
        None, "Header row", "The file's row that names the columns, from 1; 0 if none does.", labels=AUTOMATIC, ge=0
    )
    units_row: Literal["yes", "no"] | None = setting(
        None,
        "Units row",
        "Whether the row below the header holds units.",
        labels={**AUTOMATIC, "yes": message("Yes"), "no": message("No")},
    )
    hidden_rows: Literal["use", "skip"] = setting(
        "use",
        "Hidden rows",
        "What to do with the rows that a workbook hides.",
        labels={"use": message("Use"), "skip": message("Skip")},
    )
    decimal: Literal[".", ","] | None = setting(
        None,
        "Decimal mark",
        "The other mark then groups thousands.",
        labels={**AUTOMATIC, ".": message("Point"), ",": message("Comma")},
    )
    date_order: Literal["day-first", "month-first"] | None = setting(
        None,
        "Date order",
        "Whether 01/02/2024 is 1 February or January 2.",
        labels={**AUTOMATIC, "day-first": message("Day first"), "month-first": message("Month first")},
    )
    below_detection: Literal["half", "limit", "zero", "missing"] = setting(
        "half",
        "Below detection",
        "What a value such as <0.01 becomes.",
        labels={
            "half": message("Half the limit"),
            "limit": message("The limit"),
            "zero": message("Zero"),
            "missing": message("Missing"),
        },
    )
    null_values: tuple[float, ...] = setting(
        (-999.25, -999.0, -9999.0, -99999.0), "Null values", "Numbers that mean 'no value' in every column."
    )
    text_columns: tuple[str, ...] = setting((), "Keep as text", "Columns to keep as text although they hold digits.")
    number_columns: tuple[str, ...] = setting(
        (), "Read as numbers", "Columns to read as numbers although they look like codes, such as 045."
    )
    negative_codes: bool = setting(
        True, "Negative assays are below detection", "Read -0.01 among grades as <0.01, as assay databases mean it."
    )
    same_units: tuple[str, ...] = setting(
        (), "Same unit in all files", "Columns to stack as they are, because their units differ only in spelling."
    )
    fill_down: bool = setting(
        True, "A name given once holds for its block", "Fill the blanks below a well's name until the next name."
    )
    merge_spellings: bool = setting(
        True, "Merge names that differ only in case", "Treat 'Oil' and 'oil' in one column as the same name."
    )
