"""The `footwall` program: the window, or a command."""

import argparse
import atexit
import gc
import io
import sys
from pathlib import Path

from algorithms.errors import FootwallError
from algorithms.messages import tr, untranslated
from desktop_app.environment import prepare_environment
from desktop_app.language import system_language, use_language

COMMANDS = {
    "discriminant": untranslated(
        "Find the variables that tell the classes apart, and how often the rule is right on new samples."
    ),
    "classify": untranslated("Classify a table with a saved discriminant model."),
    "prospectivity": untranslated("Map where the next deposit is likely to be, test the map, and rank targets."),
    "causal": untranslated("Learn or open a Bayesian network, and find the factors that drove an outcome."),
    "query": untranslated("Print the exact probability of every state in a Bayesian network."),
    "demo": untranslated("Run the bundled examples and write their reports."),
    "run": untranslated(
        "Run a saved project. Each workbench's report and files go to a folder of its name under --out."
    ),
    "report": untranslated("Write the report of a snapshot's one study."),
}
"""Each is the function of that name in the module of that name under desktop_app.commands."""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        # A console's code page may lack the characters of a user's names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    prepare_environment()
    parser = argparse.ArgumentParser("footwall", add_help=False, allow_abbrev=False)
    parser.add_argument("--language")
    # It is read first, since the commands' help is written in it.
    asked, arguments = parser.parse_known_args(arguments)
    try:
        use_language(asked.language or system_language())
        if _asks_for_window(arguments):
            from desktop_app.launch import run_window

            sys.exit(run_window([Path(argument) for argument in arguments], language_given=bool(asked.language)))
        _run_command(arguments)
    except FootwallError as error:
        print(f"footwall: {error}", file=sys.stderr)
        sys.exit(2)


def _asks_for_window(arguments: list[str]) -> bool:
    if not arguments:
        return True
    first = arguments[0]
    return first not in COMMANDS and not first.startswith("-") and bool(Path(first).suffix)


def _run_command(arguments: list[str]) -> None:
    # Importing makes many objects and no garbage, and at exit none needs collecting.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)

    import importlib

    import typer

    from algorithms import __version__
    from desktop_app.commands.typer_words import Command, Group, usage_error

    if arguments == ["--version"]:
        print(f"Footwall {__version__}")
        return
    app = typer.Typer(cls=Group, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    about = tr("Footwall. With no command, or with a project file, it opens the window.")
    app.callback(help=about, epilog=tr("--language en or --language zh goes with any command."))(lambda: None)
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        command = getattr(importlib.import_module(f"desktop_app.commands.{name}"), name)
        app.command(name, cls=Command, help=tr(COMMANDS[name]), hidden=name == "report")(command)
    try:
        sys.exit(app(arguments, prog_name="footwall", standalone_mode=False) or 0)
    except typer.TyperException as error:
        print(usage_error(error), end="", file=sys.stderr)
        sys.exit(2)
