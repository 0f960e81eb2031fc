"""Reading and writing Bayesian networks: BIF, XMLBIF, Hugin NET and GeNIe XDSL."""

import re
from pathlib import Path

from algorithms.errors import InputError, LimitError
from algorithms.io.atomic import replacing
from algorithms.io.networks import bif, hugin, xdsl, xmlbif
from algorithms.io.networks.network import Network
from algorithms.io.text import read_text

__all__ = ["NETWORK_FORMATS", "Network", "is_network_file", "read_network", "write_network"]

NETWORK_FORMATS = {".xdsl": "GeNIe", ".bif": "BIF", ".net": "Hugin", ".xmlbif": "XMLBIF"}
LARGEST_FILE_BYTES = 50_000_000
_MODULES = {".xdsl": xdsl, ".bif": bif, ".net": hugin, ".xmlbif": xmlbif, ".bifxml": xmlbif, ".xml": xmlbif}
_OTHER_PROGRAMS = (".dne", ".neta", ".dsl", ".hkb", ".oobn", ".xbl", ".cmpx")
_ADVICE = "Save the network as .xdsl, .bif, .net or .xmlbif."


def is_network_file(path: Path) -> bool:
    return _ending(path) in (*_MODULES, *_OTHER_PROGRAMS)


def read_network(path: Path | str) -> Network:
    path = Path(path)
    module = _MODULES.get(_ending(path))
    if module is None:
        raise InputError(f"'{path.name}' is not in a network format that Footwall reads. {_ADVICE}")
    try:
        text = _text(path)
        # Weka and JavaBayes write XMLBIF under the ending .bif.
        network: Network = (xmlbif if module is bif and re.match(r"\s*<", text) else module).read(text)
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from error
    except InputError as error:
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(f"Cannot open '{path.name}': {error}") from None
    return network


def write_network(network: Network, path: Path | str) -> None:
    """The format follows the ending. Names become safe identifiers, and travel beside them as labels."""
    module = _MODULES.get(Path(path).suffix.lower())
    if module is None:
        raise InputError(f"Cannot write a network as '{Path(path).name}'. {_ADVICE}")
    with replacing(path) as scratch:
        scratch.write_text(module.write(network), encoding="utf-8")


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
