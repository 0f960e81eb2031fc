"""Writing a file so that it is either whole or untouched."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from algorithms.errors import InputError


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder that is deleted afterwards.

    On Windows, `tempfile` retries almost for ever where it may not write, and what it makes only its owner can read.
    """
    folder = parent / f".footwall-{uuid.uuid4().hex[:12]}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """Yield a scratch path of the same name, which takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    try:
        refuse_read_only(target)
        with scratch_folder(target.parent) as folder:
            scratch = folder / target.name
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if target.is_file():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise cannot_write(path, error) from error


def refuse_read_only(path: Path) -> None:
    """Renaming would replace a read-only file without complaint."""
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError("Cannot write '{path}': the file is read-only. Choose another name or folder.", path=path)


def cannot_write(path: Path | str, error: OSError) -> InputError:
    return InputError(
        "Cannot write '{path}': {reason}. "
        "Close the file if another program has it open, free some space, or choose another folder.",
        path=path,
        reason=error.strerror or str(error),
    )
