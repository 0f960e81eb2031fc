"""The text of a file, gzipped or not."""

import codecs
import gzip
import re
import zlib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import chardet

from algorithms.errors import InputError
from algorithms.io.limits import check_size
from algorithms.notices import Notice, note
from algorithms.phrases import quoted

# Short files are guessed far better among the encodings that users really have than among all.
USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
PIECE_BYTES = 200_000
WORDS_SHOWN = 4


@dataclass(frozen=True)
class Decoded:
    pieces: list[str]
    """The text in pieces, because decoding it whole would stall other threads."""
    encoding: str
    notices: tuple[Notice, ...]


def read_text(path: Path, encoding: str | None = None) -> Decoded:
    return decode(path.name, _content(path), encoding)


def decode(name: str, content: bytes, encoding: str | None = None) -> Decoded:
    """A guess that is not Unicode may be wrong, so a notice shows what it gave."""
    used = (
        encoding or chardet.detect(content, include_encodings=USUAL_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    )
    if used is None:
        raise InputError("'{name}' is not text, or is in an unusual encoding. Choose it (--encoding).", name=name)
    chunks = (content[start : start + PIECE_BYTES] for start in range(0, len(content), PIECE_BYTES))
    try:
        b"a".decode(used, "ignore")  # Refuses the codecs that are not text encodings.
        pieces = list(codecs.iterdecode(chunks, used)) or [""]
    except (ValueError, LookupError) as error:
        raise InputError(
            "Cannot read '{name}' as {encoding}: {reason}. Choose another encoding (--encoding).",
            name=name,
            encoding=used,
            reason=str(error),
        ) from None
    pieces[0] = pieces[0].removeprefix("\ufeff")
    telling = next((piece for piece in pieces if not piece.isascii()), "")
    if encoding or used.lower().startswith("utf"):
        return Decoded(pieces, used, ())
    if not telling:
        return Decoded(pieces, "utf-8", ())
    words = dict.fromkeys(word[:20] for word in re.split(r'[\s,;|"]+', telling) if not word.isascii())
    guessed = note(
        "Took '{name}' to be in {encoding}, which gives {words}. If that is garbled, choose the encoding (--encoding).",
        name=name,
        encoding=used,
        words=quoted(islice(words, WORDS_SHOWN)),
    )
    return Decoded(pieces, used, (guessed,))


def _content(path: Path) -> bytes:
    stored = path.stat().st_size
    check_size(path.name, stored, [stored])
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    chunks: list[bytes] = []
    try:
        with gzip.open(path) as stream:
            while chunk := stream.read(PIECE_BYTES):
                chunks.append(chunk)
                check_size(path.name, stored, [stream.tell()])
    except (OSError, EOFError, zlib.error) as error:
        raise damaged(path.name, error) from None
    return b"".join(chunks)


def damaged(name: str, error: BaseException) -> InputError:
    return InputError("'{name}' is damaged ({reason}). Get a fresh copy.", name=name, reason=str(error)[:150])
