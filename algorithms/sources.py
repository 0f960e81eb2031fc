"""The files that a study rests on, identified by their content."""

import hashlib
import os
import shutil
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from cachetools import LRUCache
from pydantic import Field, field_serializer

from algorithms.errors import InputError
from algorithms.folders import own_folder
from algorithms.io import TABLE_ENDINGS
from algorithms.io.atomic import replacing
from algorithms.io.sidecars import parts_of
from algorithms.settings import Settings

LARGEST_KEPT_BYTES = 200_000_000
"""Larger sources, tables aside, are read where they lie, and a project links to them instead of holding them."""
ALWAYS_HASHED_BYTES = 16_000_000
"""On Windows a file's size and times can miss an edit, so they stand in for the content of larger files only."""

_remembered: LRUCache[tuple[object, ...], str] = LRUCache(1024)
_lock = threading.Lock()


class Source(Settings):
    """A file, or a folder such as an ArcInfo grid. Sources with the same name and content are equal."""

    path: Path
    checksum: str = Field(pattern="^[0-9a-f]{64}$")
    members: tuple[str, ...]
    """Every file that belongs to it (a Shapefile has several), relative to the folder that holds `path`."""
    origin: Path | None = None
    """The user's own file, when `path` is Footwall's copy."""
    linked: bool = False
    """A project holds only a link to it, so it may be missing without the project being incomplete."""

    @field_serializer("path", "origin", when_used="json-unless-none")
    def _with_forward_slashes(self, path: Path) -> str:
        return path.as_posix()

    @classmethod
    def of(cls, path: Path | str) -> Self:
        """The file as it is now, with its own sidecars."""
        path = Path(path).absolute()
        if not path.exists():
            raise InputError("There is no file '{path}'. Check the name and the folder.", path=path)
        members = tuple(sorted(file.relative_to(path.parent).as_posix() for file in parts_of(path)))
        if not members:
            raise InputError("'{path}' holds no data that can be read. Choose an ordinary file.", path=path)
        return cls(path=path, checksum=_checksum(path.parent, members, afresh=True), members=members)

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> Self:
        """Content that has no file of its own, such as a pasted table."""
        path = kept_folder(hashlib.sha256(content).hexdigest()) / Path(name).name
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(content)
        return cls.of(path)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.files())

    def files(self) -> list[Path]:
        return [self.path.parent / member for member in self.members]

    def is_intact(self) -> bool:
        return all(map(Path.is_file, self.files())) and _checksum(self.path.parent, self.members) == self.checksum

    def verified_path(self) -> Path:
        """The path to read from, once it is certain that the content is what the study was made with."""
        if not self.is_intact():
            raise InputError("'{path}' is missing or has changed. Use Reload data, or open it again.", path=self.path)
        return self.path

    def is_too_large_to_keep(self) -> bool:
        present = sum(file.stat().st_size for file in self.files() if file.is_file())
        return present > LARGEST_KEPT_BYTES and self.path.suffix.lower() not in TABLE_ENDINGS

    def kept(self) -> Self:
        """A private copy, so that editing or deleting the original cannot change an open study."""
        folder = kept_folder(self.checksum)
        if self.path.parent == folder or not self.is_intact():
            return self
        if self.origin is None:
            self.remember_as_chosen(self.path)
        if self.is_too_large_to_keep():
            return self.edit(linked=True)
        copy = self.edit(path=folder / self.name, origin=self.origin or self.path, linked=False)
        if not copy.is_intact():
            for original, target in zip(self.files(), copy.files(), strict=True):
                target.parent.mkdir(parents=True, exist_ok=True)
                with replacing(target) as scratch:
                    shutil.copyfile(original, scratch)
        folder.touch()
        return copy

    def reloaded(self, path: Path | None = None) -> Self:
        """The original as it is now, or as found at `path`. A copy whose original is gone stays as it is."""
        if path is None and self.origin and not self.origin.exists():
            return self
        return self.of(path or self.origin or self.path)

    def remember_as_chosen(self, path: Path) -> None:
        self._mark_for(path).touch()

    def was_chosen_here(self) -> bool:
        """Whether this machine's user picked the original. A received project could name any file as its own."""
        original = self.origin or self.path
        return original.parent == kept_folder(self.checksum) or self._mark_for(original).exists()

    def _mark_for(self, path: Path) -> Path:
        pair = os.fsencode(os.path.normpath(path)) + self.checksum.encode()
        return own_folder("chosen") / hashlib.sha256(pair).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and (self.name, self.checksum) == (other.name, other.checksum)

    def __hash__(self) -> int:
        return hash((self.name, self.checksum))


def kept_folder(checksum: str) -> Path:
    return own_folder("sources") / checksum[:32]


def map_parts[S: Settings, P: Settings](study: S, kind: type[P], change: Callable[[P], P]) -> S:
    """The study with every part of this kind, at any depth, passed through `change`; inner ones first."""

    def visit(value: Any) -> Any:
        if isinstance(value, Settings):
            if not isinstance(value, Source):
                value = value.model_copy(update={name: visit(child) for name, child in value.__dict__.items()})
            return change(value) if isinstance(value, kind) else value
        if isinstance(value, tuple) and value and isinstance(value[0], Settings):
            return tuple(map(visit, value))
        return value

    changed: S = visit(study)
    return changed


def map_sources[S: Settings](study: S, change: Callable[[Source], Source]) -> S:
    return map_parts(study, Source, change)


def sources_of(study: Settings) -> list[Source]:
    found: dict[Source, Source] = {}
    map_sources(study, lambda source: found.setdefault(source, source))
    return list(found)


def refuse_overwriting(path: Path, studies: Iterable[Settings]) -> None:
    """Raise if `path` is one of the files that the studies read."""
    if not path.exists():
        return
    for source in (source for study in studies for source in sources_of(study)):
        folders = {source.path.parent, (source.origin or source.path).parent}
        inputs = (folder / member for folder in folders for member in source.members)
        if any(file.exists() and file.samefile(path) for file in inputs):
            raise InputError("'{path}' is one of the input files and stays as it is. Choose another name.", path=path)


def combined_checksum(digests: list[str]) -> str:
    """SHA-256 of a single file; of several, SHA-256 of their checksums in order."""
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()


def file_checksum(file: Path, afresh: bool = True) -> str:
    try:
        status = file.stat()
        state = (file, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
        with _lock:
            digest = None if afresh or status.st_size <= ALWAYS_HASHED_BYTES else _remembered.get(state)
        if digest is None:
            with file.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
            with _lock:
                _remembered[state] = digest
    except OSError as error:
        raise InputError("Cannot read '{path}': {reason}.", path=file, reason=error.strerror) from error
    return digest


def _checksum(folder: Path, members: tuple[str, ...], afresh: bool = False) -> str:
    return combined_checksum([file_checksum(folder / member, afresh) for member in members])
