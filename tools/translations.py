"""Bring the Chinese catalogue in line with the source, and compile it: `python -m tools.translations`."""

import ast
import builtins
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
CHINESE = ROOT / "resources" / "locale" / "zh_CN.po"
_FIRST_IS_A_TEMPLATE = ("message", "tr", "untranslated", "note", "warning")

Template = tuple[str | tuple[str, str], str | None]
"""The English, or its two forms, and the context."""


def templates(root: Path = ROOT) -> list[Template]:
    files = (file for package in ("algorithms", "ui", "desktop_app") for file in sorted((root / package).rglob("*.py")))
    return list(dict.fromkeys(template for file in files for template in _in_file(file)))


def _in_file(file: Path) -> Iterator[Template]:
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
            continue
        name, texts = node.func.id, [it.value if isinstance(it, ast.Constant) else None for it in node.args]
        if name == "plural" and texts[0]:
            yield (texts[0], texts[1]), None
        elif name == "setting":
            yield from ((text, None) for text in texts[1:3] if text)
        elif name == "heading" and texts[0]:
            yield texts[0], "heading"
        elif (name in _FIRST_IS_A_TEMPLATE or _is_our_error(name)) and texts and texts[0]:
            yield texts[0], None


def _is_our_error(name: str) -> bool:
    return name.endswith("Error") and name not in dir(builtins)


def main() -> None:
    with CHINESE.open("rb") as file:
        old = read_po(file)
    new = Catalog(
        locale="zh_CN",
        project="Footwall",
        creation_date=old.creation_date,
        revision_date=old.creation_date,
        last_translator="model-made",
        language_team="Footwall",
        msgid_bugs_address=" ",
        version="1",
        header_comment="# Simplified Chinese. The translation is model-made.",
        fuzzy=False,
    )
    for english, context in templates():
        known = old.get(english, context)
        # A plural and a plain message with the same English share an entry, but not a translation.
        fits = known is not None and known.pluralizable == isinstance(english, tuple)
        new.add(english, known.string if fits else "", context=context).flags.clear()
    with CHINESE.open("wb") as file:
        write_po(file, new, width=0)
    with CHINESE.with_suffix(".mo").open("wb") as file:
        write_mo(file, new)
    print(f"{sum(not any(entry.string) for entry in new)} of {len(new)} messages need translating in {CHINESE.name}")


if __name__ == "__main__":
    main()
