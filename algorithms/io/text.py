"""The text of a file, gzipped or not."""

import gzip
import zlib
from pathlib import Path

import chardet

from algorithms.errors import InputError
from algorithms.io.sheet import check_size

# Short files are guessed far better among the encodings that users really have than among all.
USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
CHUNK_BYTES = 8_000_000


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding."""
    content = _content(path)
    guess = (
        encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=USUAL_ENCODINGS)["encoding"]
    )
    if guess is None:
        raise InputError(f"'{path.name}' is not text, or is in an unusual encoding. Choose the encoding (--encoding).")
    try:
        return content.decode(guess).removeprefix("\ufeff"), guess
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"Cannot read '{path.name}' as {guess}: {error}. Choose another encoding (--encoding)."
        ) from None


def _content(path: Path) -> bytes:
    stored = path.stat().st_size
    check_size(path.name, stored, [stored])
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    chunks = []
    try:
        with gzip.open(path) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                chunks.append(chunk)
                check_size(path.name, stored, map(len, chunks))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"'{path.name}' is damaged or is not a gzip file ({error}). Get a fresh copy.") from None
    return b"".join(chunks)
