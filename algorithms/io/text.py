"""The text of a file, gzipped or not."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import chardet

from algorithms.errors import InputError
from algorithms.io.sheet import check_size

# Short files are guessed far better among the encodings that users really have than among all.
USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
PIECE_BYTES = 200_000
# Not next to a zero byte, so that UTF-16 stays in step.
_BETWEEN_CELLS = re.compile(rb"(?<!\0)[\s,;|](?!\0)")


def read_text(path: Path, encoding: str | None = None) -> tuple[list[str], str]:
    """The text and its encoding. It comes in pieces, because decoding it whole would stall other threads."""
    pieces = list(_pieces(path))
    guess = encoding or chardet.detect(_sample(pieces), include_encodings=USUAL_ENCODINGS)["encoding"]
    if guess is None:
        raise InputError(f"'{path.name}' is not text, or is in an unusual encoding. Choose the encoding (--encoding).")
    try:
        b"a".decode(guess, "ignore")  # Refuses the codecs that are not text encodings.
        pieces.reverse()
        first, *rest = list(codecs.iterdecode((pieces.pop() for _ in range(len(pieces))), guess)) or [""]
    except (ValueError, LookupError) as error:
        raise InputError(
            f"Cannot read '{path.name}' as {guess}: {error}. Choose another encoding (--encoding)."
        ) from None
    return [first.removeprefix("\ufeff"), *rest], guess


def _sample(pieces: list[bytes]) -> bytes:
    """Each telling cell once: chardet expects prose, and takes a few Chinese class names repeated for Western text."""
    piece = next((piece for piece in pieces if not piece.isascii()), b"".join(pieces[:1]))
    return b" ".join(dict.fromkeys(cell for cell in _BETWEEN_CELLS.split(piece) if not cell.isascii())) or piece


def _pieces(path: Path) -> Iterator[bytes]:
    stored, unpacked = path.stat().st_size, 0
    check_size(path.name, stored, [stored])
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            while piece := stream.read(PIECE_BYTES):
                unpacked += len(piece)
                check_size(path.name, stored, [unpacked])
                yield piece
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"'{path.name}' is damaged ({error}). Get a fresh copy.") from None
