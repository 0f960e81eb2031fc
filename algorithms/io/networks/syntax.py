"""From a file's text to a tree, by a grammar or as XML."""

import re
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, indent, tostring

from algorithms.errors import InputError

STRING = r'"(?:[^"\\\n]|\\.)*+"'


def parse(grammar: str, text: str, comment: str) -> Any:
    """`comment` is the pattern of the language's comments."""
    from lark.exceptions import UnexpectedInput

    def blanked(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else " " + "\n" * found[0].count("\n")

    # An unclosed quote is passed over whole, so that no stretch is scanned twice.
    text = re.sub(f"{STRING}?|{comment}", blanked, text.replace("\r\n", "\n").replace("\r", "\n"))
    try:
        return _parser(grammar).parse(text)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise InputError("it ends too soon. Export it again.") from None
        near = " ".join(text[error.pos_in_stream :][:30].split())
        raise InputError(
            "line {line} cannot be understood at '{near}'. Correct it.", line=error.line, near=near
        ) from None


@cache
def _parser(grammar: str) -> Any:
    from lark import Lark

    return Lark(grammar, parser="lalr")


def parse_xml(text: str) -> Element:
    """Entities are refused: they can expand without bound or point at other files."""
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root: Element = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError("it declares XML entities, which a network does not need. Export it again.") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError("it is not well-formed XML ({error}). Export it again.", error=error) from None
    return root


def xml_text(root: Element) -> str:
    indent(root, "\t")
    text = re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'
