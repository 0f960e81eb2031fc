"""Write the library's reference from its docstrings: `python -m tools.reference`."""

import importlib
import inspect
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"
PACKAGES = ("discriminant", "prospectivity", "causal", "tables", "io.networks")
OPENING = """# Library reference

Every name that a program may import. `help(name)` gives a function's parameters and an example, and
`Study.model_fields` each setting's default, range and meaning.
[Library](library.md) shows how the parts go together. `python -m tools.reference` writes this page from the docstrings.
"""


def page() -> str:
    return "\n".join([OPENING, *(line for package in PACKAGES for line in _section(f"algorithms.{package}"))])


def _section(package: str) -> Iterator[str]:
    module = importlib.import_module(package)
    yield from (f"## `{package}`", "", "| Name | What it is |", "|---|---|")
    exports = {name: getattr(module, name) for name in module.__all__}
    for name, function in exports.items():
        if callable(function) and not inspect.isclass(function):
            yield f"| `{name}({', '.join(_parameters(function))})` | {_summary(function)} |"
    for name, kind in exports.items():
        if inspect.isclass(kind):
            yield f"| `{name}` | {_summary(kind)} |"
    for name, table in exports.items():
        if isinstance(table, dict):
            yield f"| `{name}` | By key: {', '.join(f'`{key}`' for key in table)} |"
    yield ""


def _parameters(function: object) -> Iterator[str]:
    for parameter in inspect.signature(function).parameters.values():
        bare = str(parameter.replace(annotation=parameter.empty, default=parameter.empty))
        yield bare if parameter.default is parameter.empty else f"{bare}=…"


def _summary(each: object) -> str:
    return " ".join((inspect.getdoc(each) or "").split("\n\n")[0].split()).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
