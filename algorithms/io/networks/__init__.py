"""Reading and writing Bayesian networks: BIF, XMLBIF, Hugin NET, GeNIe XDSL, Netica DNE and Open-PSA."""

import re
from pathlib import Path

from algorithms.errors import InputError, LimitError
from algorithms.io.atomic import replacing
from algorithms.io.networks import bif, hugin, netica, open_psa, xdsl, xmlbif
from algorithms.io.networks.declarations import with_gates_recognised
from algorithms.io.networks.syntax import parse_xml
from algorithms.io.sidecars import parts_of
from algorithms.io.text import read_text
from algorithms.messages import message, tr
from algorithms.network.expansion import with_every_table
from algorithms.network.graph import USUAL_MISSION_HOURS, Network

__all__ = ["NETWORK_FORMATS", "Network", "is_network_file", "read_network", "write_network"]

NETWORK_FORMATS = {".xdsl": "GeNIe", ".dne": "Netica", ".bif": "BIF", ".net": "Hugin", ".xmlbif": "XMLBIF"}
LARGEST_FILE_BYTES = 50_000_000
_MODULES = {
    ".xdsl": xdsl,
    ".dne": netica,
    ".bif": bif,
    ".net": hugin,
    ".xmlbif": xmlbif,
    ".bifxml": xmlbif,
    ".xml": xmlbif,
}
_OTHER_PROGRAMS = (".neta", ".dsl", ".hkb", ".oobn", ".xbl", ".cmpx")
_ADVICE = message("Save the network as .xdsl, .dne, .bif, .net or .xmlbif.")


def is_network_file(path: Path) -> bool:
    """Whether a file is named like a network.

    Parameters
    ----------
    path : Path
        The file; its ending gives the format.

    Returns
    -------
    bool
        True also for the formats of other programs that are refused by name.
    """
    return _ending(path) in (*_MODULES, *_OTHER_PROGRAMS)


def read_network(path: Path | str, *, mission_time: float = USUAL_MISSION_HOURS) -> Network:
    """Read a .xdsl, .dne, .bif, .net or .xmlbif file, or an Open-PSA fault tree.

    Parameters
    ----------
    path : Path
        The file; its ending gives the format.
    mission_time : float, optional
        In hours, for a fault tree whose probabilities depend on it.

    Returns
    -------
    Network
        With its layout and any notices.
    """
    path = Path(path)
    module = _MODULES.get(_ending(path))
    if module is None:
        raise InputError(
            "'{name}' is not in a network format that Footwall reads. {advice}", name=path.name, advice=_ADVICE
        )
    try:
        text = _text(path)
        if _ending(path) == ".xml" and "<opsa-mef" in text:
            roots = [parse_xml(_text(file)) for file in sorted(parts_of(path), reverse=True)]
            network = open_psa.read(roots, mission_time)
        else:
            # Weka and JavaBayes write XMLBIF under the ending .bif.
            network = (xmlbif if module is bif and re.match(r"\s*<", text) else module).read(text)
    except OSError as error:
        raise InputError("Cannot read '{path}': {strerror}.", path=path, strerror=error.strerror) from error
    except InputError as error:
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(tr("Cannot open '{name}': {error}", name=path.name, error=error)) from None
    return with_gates_recognised(network)


def write_network(network: Network, path: Path | str) -> None:
    """Write a network. Names become safe identifiers, and travel beside them as labels.

    Parameters
    ----------
    network : Network
        As read, learned or edited.
    path : Path
        The file; its ending gives the format.
    """
    module = _MODULES.get(Path(path).suffix.lower())
    if module is None:
        raise InputError("Cannot write a network as '{name}'. {advice}", name=Path(path).name, advice=_ADVICE)
    with replacing(path) as scratch:
        scratch.write_text(module.write(network if module is xdsl else with_every_table(network)), encoding="utf-8")


def _ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _text(path: Path) -> str:
    too_large = LimitError("a network file may have {most} MB. Split the network.", most=LARGEST_FILE_BYTES // 10**6)
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise too_large
    text = "".join(read_text(path).pieces)
    if len(text) > LARGEST_FILE_BYTES:
        raise too_large
    return text
