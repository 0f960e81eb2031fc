"""The words that typer adds to help and to usage errors, for which it has no catalogue of its own."""

import io
import re
from typing import Any

from typer.core import TyperCommand, TyperGroup

from algorithms.messages import tr, untranslated

_TEMPLATES = (
    untranslated("Usage: {usage}\n"),
    untranslated("\nArguments:"),
    untranslated("\nOptions:"),
    untranslated("\nCommands:"),
    untranslated("Show this message and exit."),
    untranslated("[required]"),
    untranslated("[default:{value}]"),
    untranslated("Try {command} for help."),
    untranslated("Error: Missing argument {name}."),
    untranslated("Error: Missing option {name}."),
    untranslated("Error: No such command {name}."),
    untranslated("Error: No such option: {name}\n"),
    untranslated("(Possible options: {names})"),
    untranslated("Error: Option {name} requires an argument."),
    untranslated("Error: Invalid value for {name}: {reason}\n"),
    untranslated("Error: Got unexpected extra argument(s) {names}\n"),
)


def in_our_words(text: str) -> str:
    for template in _TEMPLATES:
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(template))
        for found in list(re.finditer(pattern, text, re.DOTALL)):
            text = text.replace(found[0], tr(template, **found.groupdict()), 1)
    return text


def usage_error(error: Any) -> str:
    shown = io.StringIO()
    error.show(shown)
    return in_our_words(shown.getvalue())


class Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return in_our_words(super().get_help(ctx))


class Group(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        return in_our_words(super().get_help(ctx))
