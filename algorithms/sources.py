"""The files that a study rests on, identified by their content."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field, field_serializer

from algorithms.errors import InputError
from algorithms.folders import own_folder
from algorithms.io import TABLE_ENDINGS
from algorithms.io.atomic import replacing
from algorithms.settings import Settings

S = TypeVar("S", bound=Settings)

LARGEST_KEPT_BYTES = 200_000_000
"""Larger sources, tables aside, are read where they lie, and a project links to them instead of holding them."""


class Source(Settings):
    """A file, or a folder such as an ArcInfo grid. Sources with the same name and content are equal."""

    path: Path
    checksum: str = Field(pattern="^[0-9a-f]{64}$")
    members: tuple[str, ...]
    """Every file that belongs to it (a Shapefile has several), relative to the folder that holds `path`."""
    origin: Path | None = None
    """The user's own file, when `path` is Footwall's copy."""

    @field_serializer("path", "origin", when_used="json-unless-none")
    def _with_forward_slashes(self, path: Path) -> str:
        return path.as_posix()

    @classmethod
    def of(cls, path: Path | str, companions: Iterable[Path] = ()) -> Self:
        """`companions` are the other files that must travel with it, in or below the same folder."""
        path = Path(path).absolute()
        if not path.exists():
            raise InputError(f"There is no file '{path}'. Check the name and the folder.")
        files = {file for file in (path.iterdir() if path.is_dir() else [path]) if file.is_file()}
        if not files:
            raise InputError(f"'{path}' holds no data that can be read. Choose an ordinary file.")
        files |= {companion.absolute() for companion in companions}
        members = tuple(sorted(file.relative_to(path.parent).as_posix() for file in files))
        return cls(path=path, checksum=_checksum(path.parent, members), members=members)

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
            raise InputError(f"'{self.path}' is missing or has changed. Use Reload data, or open it again.")
        return self.path

    def can_be_kept(self) -> bool:
        return self.is_intact() and (self.size <= LARGEST_KEPT_BYTES or self.path.suffix.lower() in TABLE_ENDINGS)

    def kept(self) -> Self:
        """A private copy, so that editing or deleting the original cannot change an open study."""
        folder = kept_folder(self.checksum)
        if self.path.parent == folder or not self.can_be_kept():
            return self
        copy = self.edit(path=folder / self.name, origin=self.origin or self.path)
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
        path = path or self.origin or self.path
        companions = (path.parent / member for member in self.members)
        return self.of(path, filter(Path.is_file, companions) if path.name == self.name else ())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and (self.name, self.checksum) == (other.name, other.checksum)

    def __hash__(self) -> int:
        return hash((self.name, self.checksum))


def kept_folder(checksum: str) -> Path:
    return own_folder("sources") / checksum[:32]


def map_sources(study: S, change: Callable[[Source], Source]) -> S:
    """The study with every source in it, at any depth, passed through `change`."""

    def visit(value: Any) -> Any:
        if isinstance(value, Source):
            return change(value)
        if isinstance(value, Settings):
            return value.model_copy(update={name: visit(child) for name, child in value.__dict__.items()})
        if isinstance(value, tuple) and value and isinstance(value[0], Settings):
            return tuple(map(visit, value))
        return value

    changed: S = visit(study)
    return changed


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
            raise InputError(f"'{path}' is one of the input files and stays as it is. Choose another name.")


def _checksum(folder: Path, members: tuple[str, ...]) -> str:
    """SHA-256 of a single file; of several, SHA-256 of their checksums in order."""
    digests = []
    for file in (folder / member for member in members):
        try:
            status = file.stat()
            digests.append(_file_checksum(file, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        except OSError as error:
            raise InputError(f"Cannot read '{file}': {error.strerror}.") from error
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()


@lru_cache(maxsize=1024)
def _file_checksum(file: Path, *state: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
