"""The project file: a zip of versioned JSON and the data. docs/files.md describes it."""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any

from algorithms import __version__
from algorithms.errors import InputError, LimitError
from algorithms.folders import own_folder
from algorithms.io.atomic import replacing, scratch_folder
from algorithms.io.sidecars import belongs_to
from algorithms.messages import tr
from algorithms.progress import Progress, silent
from algorithms.settings import Settings
from algorithms.sources import Source, combined_checksum, kept_folder, map_sources, refuse_overwriting, sources_of
from algorithms.study import METHODS, method
from desktop_app.migrations import migrated
from desktop_app.migrations.encodings import with_saved_encodings
from desktop_app.report_options import ReportOptions, Reports

FORMAT = 2
MANIFEST = "project.json"
MOST_MANIFEST_BYTES = 100_000_000
MOST_BYTES = 8_000_000_000
MOST_FILES = 10_000
MOST_EXPANSION = 300
"""Deflate at level 1, which Footwall writes, shrinks nothing by more than this."""
CHUNK_BYTES = 1 << 20
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)

Studies = Mapping[str, Settings]


def manifest_of(studies: Studies, reports: Reports) -> dict[str, Any]:
    content = {name: study.model_dump(mode="json") for name, study in studies.items()}
    options = {name: reports[name].model_dump(mode="json") for name in studies if name in reports}
    return {"format": FORMAT, "application": f"Footwall {__version__}", "studies": content, "reports": options}


def reports_in(manifest: Any, name: str) -> dict[str, ReportOptions]:
    try:
        return {key: ReportOptions(**values) for key, values in manifest.get("reports", {}).items()}
    except (InputError, AttributeError, TypeError) as error:
        raise _damaged(name, str(error).rstrip(".")) from None


def reports_of(path: Path) -> dict[str, ReportOptions]:
    """What a project remembers of its reports."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check_limits(path.name, archive.getinfo(MANIFEST).file_size, 0, 0)
            return reports_in(json.loads(archive.read(MANIFEST)), path.name)
    except _UNREADABLE as error:
        raise _damaged(path.name, str(error).strip('"')[:120]) from None


def studies_in(manifest: Any, name: str) -> dict[str, Settings]:
    version: Any = manifest.get("format") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            "'{name}' was saved by a newer Footwall (format {version}; this one reads up to {format}). Update "
            "Footwall to open it. The file has not been changed.",
            name=name,
            version=version,
            format=FORMAT,
        )
    content = manifest.get("studies") if version in range(1, FORMAT + 1) else None
    if not isinstance(content, dict) or not all(key in METHODS and isinstance(content[key], dict) for key in content):
        raise _damaged(name, tr("it lists no studies that Footwall knows"))
    try:
        return {key: method(key).Study(**values) for key, values in migrated(content, version).items()}
    except (InputError, RecursionError) as error:
        raise _damaged(name, str(error).rstrip(".")) from None


def save_project(
    studies: Studies, path: Path | str, progress: Progress = silent, *, reports: Reports | None = None
) -> None:
    """Write studies and their data as a project.

    Parameters
    ----------
    studies : mapping
        From "discriminant", "prospectivity" or "causal" to that method's study.
    path : path
        A project there is replaced only by a whole new one; any other file stays.
    progress : callable, optional
        Receives a fraction and a phrase.
    reports : mapping, optional
        From a method to its `ReportOptions`. Unless given, those of the project at `path` are kept.

    Raises
    ------
    InputError
        If some data have changed or gone since the study was made, or `path` cannot be written.
    """
    path = Path(path).absolute()
    refuse_overwriting(path, studies.values())
    refuse_other_files(path)
    if reports is None:
        reports = remembered_reports(path)
    embedded: dict[tuple[str, str], Source] = {}

    def placed(source: Source) -> Source:
        original = _relative(source.origin or source.path, path.parent)
        if source.origin is None and not source.linked:
            source.remember_as_chosen(source.path)
        if source.is_too_large_to_keep() or (source.linked and not source.is_intact()):
            return source.edit(path=original, origin=None, linked=True)
        embedded[source.checksum, source.name] = _whole_copy(source)
        return source.edit(path=Path(_data_folder(source), source.name), origin=original, linked=False)

    manifest = manifest_of({name: map_sources(study, placed) for name, study in studies.items()}, reports)
    text = json.dumps(manifest, indent=1).encode()
    total = sum(source.size for source in embedded.values())
    _check_limits(path.name, len(text), total, sum(len(source.members) for source in embedded.values()))
    written = 0

    def advance(count: int) -> None:
        nonlocal written
        written += count
        progress(written / max(1, total), tr("Saving {name}", name=path.name))

    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, text)
        digests: dict[str, str] = {}
        for source in embedded.values():
            members = [f"{_data_folder(source)}/{member}" for member in source.members]
            for member, file in zip(members, source.files(), strict=True):
                if member not in digests:
                    with file.open("rb") as original, archive.open(member, "w", force_zip64=True) as packed:
                        digests[member] = _copy(original, packed, advance)
            if combined_checksum([digests[member] for member in members]) != source.checksum:
                raise _not_whole(source)


def remembered_reports(path: Path) -> dict[str, ReportOptions]:
    """Those of the project that a save is about to replace, if there is one and it can be read."""
    with suppress(InputError):
        return reports_of(path)
    return {}


def save_study(name: str, study: Settings, path: Path, report: ReportOptions | None = None) -> None:
    """Put one study in a project, and leave that project's other studies as they are."""
    with scratch_folder(own_folder("scratch")) as folder:
        others = open_project(path, unpack_in=folder) if stamp_of(path) else {}
        reports = remembered_reports(path) | ({name: report} if report else {})
        save_project({**others, name: study}, path, reports=reports)


def stamp_of(path: Path) -> str:
    """Changes with a project's content; blank where there is no project."""
    try:
        with zipfile.ZipFile(path) as archive:
            # The manifest holds the checksum of every other member.
            manifest = archive.getinfo(MANIFEST)
    except zipfile.BadZipFile, KeyError, OSError, ValueError, NotImplementedError:
        return ""
    return f"{manifest.CRC}:{manifest.file_size}"


def refuse_other_files(path: Path) -> None:
    if path.exists() and not stamp_of(path) and (path.is_dir() or path.stat().st_size):
        raise InputError("'{path}' is not a Footwall project, and stays as it is. Choose another name.", path=path)


def _whole_copy(source: Source) -> Source:
    """The source itself or, if its private copy is spoilt, an original that still has the same content."""
    if source.is_intact():
        return source
    if source.origin and source.was_chosen_here() and (original := source.edit(path=source.origin)).is_intact():
        return original
    raise _not_whole(source)


def _not_whole(source: Source) -> InputError:
    return InputError(
        "Nothing was saved, because the data of '{name}' have changed or gone since they were read. "
        "Use Reload data, or run the command again, and then save.",
        name=source.name,
    )


def open_project(
    path: Path | str, progress: Progress = silent, *, unpack_in: Path | None = None
) -> dict[str, Settings]:
    """The studies by method. Data are unpacked in Footwall's own folder, or in `unpack_in`.

    A linked file that is missing or has changed does not stop this; see `Source.is_intact`.
    """
    path = Path(path).absolute()
    if not path.is_file():
        raise InputError("There is no project '{path}'. Check the name and the folder.", path=path)
    try:
        with zipfile.ZipFile(path) as archive:
            total = sum(member.file_size for member in archive.infolist())
            _check_limits(path.name, archive.getinfo(MANIFEST).file_size, total, len(archive.infolist()))
            if total > MOST_EXPANSION * path.stat().st_size + MOST_MANIFEST_BYTES:
                raise LimitError(
                    "'{name}' would unpack to {total:,.0f} MB, far more than a project can.",
                    name=path.name,
                    total=total / 1000000.0,
                )
            manifest = json.loads(archive.read(MANIFEST))
            studies = studies_in(manifest, path.name)
            count, done = sum(len(sources_of(study)) for study in studies.values()), set()

            def located(source: Source) -> Source:
                done.add(source)
                fraction = (len(done) - 1) / count
                return _locate(
                    source, archive, path, unpack_in, lambda _: progress(fraction, tr("Opening {name}", name=path.name))
                )

            studies = {name: map_sources(study, located) for name, study in studies.items()}
            return {name: with_saved_encodings(study, manifest["format"]) for name, study in studies.items()}
    except _UNREADABLE as error:
        raise _damaged(path.name, str(error).strip('"')[:120]) from None


def _locate(
    source: Source, archive: zipfile.ZipFile, path: Path, unpack_in: Path | None, advance: Callable[[int], None]
) -> Source:
    if not source.members or not all(map(_stays_inside, (source.name, *source.members))):
        raise _damaged(path.name, tr("a file's name leads out of its folder"))
    packed = _data_folder(source)
    if source.path.parent.as_posix() != packed:
        own = tuple(member for member in source.members if belongs_to(source.name, member)) or (source.name,)
        return source.edit(path=_beside(path, source.path), members=own, origin=None, linked=True)
    origin = _beside(path, source.origin) if source.origin and source.origin.name == source.name else None
    folder = unpack_in / source.checksum[:32] if unpack_in else kept_folder(source.checksum)
    unpacked = source.edit(path=folder / source.name, origin=origin, linked=False)
    if not unpacked.is_intact():
        for member, file in zip(source.members, unpacked.files(), strict=True):
            file.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(f"{packed}/{member}") as stream, replacing(file) as scratch, scratch.open("wb") as target:
                _copy(stream, target, advance)
        if not unpacked.is_intact():
            raise _damaged(path.name, tr("'{name}' does not match its checksum", name=source.name))
    folder.touch()
    return unpacked


def _data_folder(source: Source) -> str:
    return f"data/{source.checksum[:32]}"


def _stays_inside(member: str) -> bool:
    """Judged as Windows would, which reads both kinds of slash and drive letters."""
    parts = PureWindowsPath(member)
    return bool(parts.parts) and not parts.root and ".." not in parts.parts and not (os.name == "nt" and ":" in member)


def _relative(file: Path, folder: Path) -> Path:
    try:
        return Path(os.path.relpath(file, folder))
    except ValueError:  # On another drive.
        return file


def _beside(project: Path, stored: Path) -> Path:
    """A stored path made absolute. Merely looking at a network share would contact its server, so none is followed."""
    text = str(stored).replace("\\", "/")
    if text.startswith("/"):
        text = PurePosixPath(text).name
    return Path(os.path.normpath(project.parent / text))


def _copy(source: IO[bytes], target: IO[bytes], advance: Callable[[int], None]) -> str:
    """Returns the checksum of what was copied."""
    digest = hashlib.sha256()
    while chunk := source.read(CHUNK_BYTES):
        advance(len(chunk))
        digest.update(chunk)
        target.write(chunk)
    return digest.hexdigest()


def _check_limits(name: str, manifest_bytes: int, data_bytes: int, files: int) -> None:
    if manifest_bytes > MOST_MANIFEST_BYTES or data_bytes > MOST_BYTES or files > MOST_FILES:
        raise LimitError(
            "'{name}' is past a project's limits: {most_bytes:.0f} GB of data in {most_files:,} files, and "
            "{most_manifest_bytes:.0f} MB of settings. Split the work between projects.",
            name=name,
            most_bytes=MOST_BYTES / 1000000000.0,
            most_files=MOST_FILES,
            most_manifest_bytes=MOST_MANIFEST_BYTES / 1000000.0,
        )


def _damaged(name: str, reason: str) -> InputError:
    return InputError(
        "'{name}' is damaged or is not a Footwall project ({reason}). It has not been changed. Try another copy.",
        name=name,
        reason=reason,
    )
