"""The grammar of formulas, such as `C2 / C3` or `Depth > 3000 and Well = "A"`."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedInput

from algorithms.errors import InputError, LimitError
from algorithms.messages import tr
from algorithms.tables.table import Table

LONGEST_FORMULA = 2_000
DEEPEST_FORMULA = 150

_GRAMMAR = r"""
?start: either
?either: both | either "or"i both -> either
?both: negation | both "and"i negation -> both
?negation: comparison | "not"i negation -> negation
?comparison: sum | sum COMPARE sum -> compare | sum "in"i "(" sum ("," sum)* ")" -> among
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
?signed: power | "-" signed -> negative | "+" signed
?power: atom | atom ("^" | "**") signed -> power
?atom: NUMBER -> number | TEXT -> text | (NAME | BRACKETED) -> column
     | NAME "(" either ("," either)* ")" -> call | "(" either ")"
COMPARE: "<=" | ">=" | "<>" | "!=" | "==" | "=" | "<" | ">"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
NAME: /[^\W\d]\w*/
BRACKETED: /\[([^\]]|\]\])+\]/
TEXT: /"([^"]|"")*"/ | /'([^']|'')*'/
%ignore /\s+/
"""
_TYPED_ELSEWHERE = str.maketrans("（），＋－＊／＝＜＞−×÷“”‘’", "(),+-*/=<>-*/\"\"''")
_KEYWORDS = ("and", "or", "not", "in")


def quote(name: str) -> str:
    """A column's name as a formula spells it."""
    plain = re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in _KEYWORDS
    return name if plain else f"[{name.replace(']', ']]')}]"


def columns_in(formula: str, table: Table) -> list[str]:
    tokens = (node.children[0] for node in parse(formula, table.columns).find_data("column"))
    return list(dict.fromkeys(table.column(column_name(token)) for token in tokens))


def column_name(token: Any) -> str:
    return str(token[1:-1].replace("]]", "]") if token.type == "BRACKETED" else token)


def parse(formula: str, columns: Iterable[str] = ()) -> Tree[Token]:
    """The syntax tree. Names among `columns` that hold spaces or signs need no brackets."""
    if len(formula) > LONGEST_FORMULA:
        raise LimitError(
            "A formula may have {longest_formula:,} characters. Split it into several columns.",
            longest_formula=LONGEST_FORMULA,
        )
    text = _bracketed(formula.strip().removeprefix("="), columns)
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = (
            tr("it ends too soon") if ended else tr("it goes wrong at '{text}'", text=text[error.pos_in_stream :][:20])
        )
        raise InputError(
            "Cannot read the formula '{formula}': {place}. Put unusual column names in [brackets] and text in "
            '"quotes".',
            formula=formula,
            place=place,
        ) from None
    level: list[Tree[Token]] = [tree]
    for _ in range(DEEPEST_FORMULA):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise LimitError(
            "A formula may nest {deepest_formula} operations. Split it into several columns.",
            deepest_formula=DEEPEST_FORMULA,
        )
    return tree


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _bracketed(formula: str, columns: Iterable[str]) -> str:
    """Bracket known names that the grammar would split, unless the pieces are columns too (C1/C2)."""
    names = set(columns)
    awkward = [
        name
        for name in names
        if name in formula
        and quote(name) != name
        and name.lower() not in _KEYWORDS
        and re.search(r"[^\W\d]", name)
        and not all(piece in names or piece.isdigit() for piece in re.findall(r"\w+", name))
    ]
    known = "".join(rf"|(?<!\w){re.escape(name)}(?!\w)" for name in sorted(awkward, key=len, reverse=True))
    pieces = re.split(rf"""("[^"]*"|'[^']*'|\[(?:[^\]]|\]\])+\]{known})""", formula)
    return "".join(
        (quote(piece) if piece in awkward else piece) if kept % 2 else piece.translate(_TYPED_ELSEWHERE)
        for kept, piece in enumerate(pieces)
    )
