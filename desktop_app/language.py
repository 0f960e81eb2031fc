"""The language that the program speaks: the one asked for, or else the system's."""

import gettext
import locale
import os

import resources
from algorithms.errors import InputError
from algorithms.messages import use_catalogue

LANGUAGES = {"en": "English", "zh": "简体中文"}

current = "en"
for_reports = "en"
"""A choice in the View menu reaches reports at once, and the window when it next opens."""


def use_language(language: str) -> None:
    global current, for_reports
    code = language.lower().replace("-", "_").partition("_")[0]
    if code not in LANGUAGES:
        raise InputError("--language takes en or zh, not '{language}'.", language=language)
    current = for_reports = code
    if code == "en":
        use_catalogue(gettext.NullTranslations())
        return
    with (resources.LOCALE / "zh_CN.mo").open("rb") as file:
        use_catalogue(gettext.GNUTranslations(file))


def system_language() -> str:
    variables = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.setlocale(locale.LC_CTYPE)
    # Windows spells its locales out.
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"
