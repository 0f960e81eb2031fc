"""`footwall query`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from algorithms.errors import InputError
from algorithms.messages import tr
from desktop_app.commands.analysis import AsJson, assignment, print_json


def query(
    network: Annotated[
        Path,
        typer.Argument(
            metavar="NETWORK", help=tr("A .xdsl, .dne, .bif, .net or .xmlbif file, or an Open-PSA fault tree.")
        ),
    ],
    seen: Annotated[list[str] | None, typer.Option("--set", metavar="VAR=STATE", help=tr("Observe a state."))] = None,
    forced: Annotated[list[str] | None, typer.Option("--do", metavar="VAR=STATE", help=tr("Force a state."))] = None,
    as_json: AsJson = False,
) -> None:
    from algorithms import causal
    from algorithms.io.networks import read_network

    read = read_network(network)
    posteriors = causal.query(read, _states(seen or (), "--set"), _states(forced or (), "--do"))
    if as_json:
        print_json({"posteriors": posteriors, "notices": [notice.text for notice in read.notices]})
        return
    for name, chances in posteriors.items():
        print(f"{name}: {', '.join(f'{state} {chance:.6g}' for state, chance in chances.items())}")
    for notice in read.notices:
        print(notice.captioned)


def _states(texts: Iterable[str], flag_name: str) -> dict[str, str]:
    states: dict[str, str] = {}
    for name, state in (assignment(text, flag_name) for text in texts):
        if states.setdefault(name, state) != state:
            raise InputError("{flag_name} gives '{name}' two states. Keep one.", flag_name=flag_name, name=name)
    return states
