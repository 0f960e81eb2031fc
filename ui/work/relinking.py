"""Bringing a study in line with its files: reloading them, and asking for those that have gone."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QWidget

from algorithms.errors import InputError
from algorithms.messages import sentences, tr
from algorithms.phrases import quoted
from algorithms.progress import Progress
from algorithms.settings import Settings
from algorithms.sources import Source, map_parts, map_sources, sources_of
from algorithms.tables import TableSource
from algorithms.tables.loading import with_corrections_tied
from ui.widgets.controls import Option
from ui.widgets.questions import ask, nothing
from ui.work.files import ask_for_folder, ask_to_open
from ui.work.workspace import Workspace


def reload_data(window: QWidget, workspace: Workspace, method: str) -> None:
    """Read the originals again; the steps and the analysis then repeat themselves."""
    sources = sources_of(workspace.studies[method])
    foreign = [str(source.origin or source.path) for source in sources if not source.was_chosen_here()]
    if not foreign:
        _reload(workspace, method)
        return
    text = tr(
        "This project was made elsewhere. Reloading would read these files of yours, "
        "and saving would put them in the project:\n\n{paths}",
        paths="\n".join(foreign),
    )
    answers = [
        Option("read these files", tr("Read these files"), lambda: _reload(workspace, method)),
        Option("cancel", tr("Cancel"), nothing),
    ]
    ask(window, tr("Reload data"), text, answers, careful=True)


def _reload(workspace: Workspace, method: str) -> None:
    study = workspace.studies[method]
    sources = sources_of(study)

    def read(_: Progress) -> tuple[Settings, dict[Source, Source], list[str]]:
        tied = study
        # A table that cannot be read is the very one to reload.
        with suppress(InputError):
            tied = map_parts(study, TableSource, with_corrections_tied)
        gone = [source.name for source in sources if source.origin and not source.origin.exists()]
        return tied, {source: source.reloaded().kept() for source in sources}, gone

    def done(found: tuple[Settings, dict[Source, Source], list[str]]) -> None:
        tied, fresh, gone = found
        if (now := workspace.studies.get(method)) is not None:
            moved = now == study and any(new != old for old, new in fresh.items())
            workspace.edit(
                method, tr("Reload data"), map_sources(tied if moved else now, lambda old: fresh.get(old, old))
            )
        changed = [new.name for old, new in fresh.items() if new != old]
        workspace.said.emit(
            tr("Reloaded {changed}", changed=quoted(changed)) if changed else tr("The data have not changed")
        )
        if gone:
            workspace.refused.emit(
                tr("The original of {gone} has gone, so the project's own copy stays in use.", gone=quoted(gone))
            )

    workspace.run(tr("Reloading"), read, done)


def ask_for_missing(window: QWidget, workspace: Workspace) -> None:
    """Ask, one at a time, for the linked files that are missing or have changed."""
    sources = list(dict.fromkeys(source for study in workspace.studies.values() for source in sources_of(study)))

    def ask_for(broken: list[Source]) -> None:
        if not broken:
            return
        source, *others = broken

        def use(path: Path) -> None:
            workspace.run(tr("Reading {name}", name=path.name), lambda _: source.reloaded(path).kept(), replace)

        def replace(found: Source) -> None:
            # Not an undoable edit: a moved file is the same source, and undoing would only lose it again.
            for method, study in dict(workspace.studies).items():
                workspace.put(method, map_sources(study, lambda old: found if old == source else old))
            workspace.undo_stack.clear()
            workspace.undo_stack.resetClean()
            ask_for(others)

        def locate() -> None:
            if any(member.startswith(f"{source.name}/") for member in source.members):
                ask_for_folder(window, tr("Find {name}", name=source.name), use)
            else:
                ask_to_open(
                    window, tr("Find {name}", name=source.name), tr("All files (*)"), lambda paths: use(paths[0])
                )

        exists = source.path.exists()
        answers = [Option("find it", tr("Find it…"), locate)]
        if exists:
            answers.append(Option("use it", tr("Use it as it is now"), lambda: use(source.path)))
            fault = tr("The linked file '{path}' has changed since the project was saved.", path=source.path)
        else:
            fault = tr("The linked file '{path}' is missing.", path=source.path)
        text = sentences(fault, tr("The rest of the project is open."))
        ask(window, tr("Linked file"), text, [*answers, Option("later", tr("Later"), nothing)])

    workspace.run(tr("Checking the files"), lambda _: [source for source in sources if not source.is_intact()], ask_for)
