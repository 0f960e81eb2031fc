"""Adding files to a study: each is looked at, and the user says what it is for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from algorithms.errors import InputError
from algorithms.progress import Progress
from algorithms.prospectivity.catalogue import Origin, is_table, origins_in
from algorithms.prospectivity.roles import PLACES, ROLES, Offer, Use, offers_of
from algorithms.prospectivity.study import Features
from algorithms.sources import map_sources
from algorithms.tables import TableSource
from ui.controls import Choice, button, column, named
from ui.data.importing import import_table
from ui.dialog import Dialog
from ui.text import Label, Line
from ui.workspace import workspace_of

SKIP = "skip"
WHOLE_NUMBERS = (
    "Whole numbers may be codes with no order, such as rock units (classes), or grades and ranked classes "
    "(ordered values). Only you can tell which."
)
Accepted = Callable[[tuple[Use, ...]], object]


def add_files(parent: QWidget, paths: Sequence[Path], accepted: Accepted, role: str = "", taken: bool = False) -> None:
    """`role` is what the user came to add. With deposits `taken`, points are not offered as such at first."""
    tables, maps = [path for path in paths if is_table(path)], [path for path in paths if not is_table(path)]
    imported: list[Origin] = []

    def take(table: TableSource) -> None:
        imported.append(Features(table=table))
        next_table()

    def next_table() -> None:
        if len(imported) < len(tables):
            import_table(parent, [tables[len(imported)]], take)
        else:
            workspace_of(parent).run("Looking at the files", look, ask)

    def look(progress: Progress) -> list[Offer]:
        origins = dict.fromkeys([*imported, *(origin for path in maps for origin in origins_in(path))])
        offers = []
        for done, origin in enumerate(origins):
            progress(done / len(origins), f"Looking at {origin.name}")
            offers += offers_of(map_sources(origin, lambda source: source.kept()), progress)
        if role and not any(role in offer.roles for offer in offers):
            raise InputError(
                f"'{offers[0].name}' holds {offers[0].description}. It cannot serve as {ROLES[role].lower()}."
            )
        return offers

    def ask(offers: list[Offer]) -> None:
        if role and len(offers) == 1:
            accepted((Use(offers[0].origin, role),))
        else:
            AddDialog(parent, offers, accepted, role, taken).open()

    next_table()


class _Entry:
    def __init__(self, offer: Offer, role: str | None) -> None:
        self.offer = offer
        keys = [*([] if role else [None]), *offer.roles, SKIP]
        roles = {key: {**ROLES, SKIP: "Leave out"}[key] if key else "Choose…" for key in keys}
        self.role, self.attribute = (
            Choice(f"Use {offer.name} as", roles, width=24),
            Choice(f"Attribute of {offer.name}", width=14),
        )
        self.role.show_value(role)
        self.role.chosen.connect(self.offer_attributes)

    def offer_attributes(self) -> None:
        offer, role = self.offer, self.role.value()
        options: dict[tuple[str, bool], str] = {(name, True): name for name in offer.classes if role == "polygons"}
        if role == "polygons":
            options[("", True)] = "Inside or outside"
        for name in (*offer.measurements, *offer.others):
            options[(name, False)] = name
            if role == "polygons" and name in offer.measurements:
                options[(name, True)] = f"{name} (as classes)"
        self.attribute.offer(options)
        self.attribute.setVisible(role in ("polygons", "surface"))

    def use(self) -> Use:
        chosen = self.attribute.value() if self.role.value() in ("polygons", "surface") else None
        return Use(self.offer.origin, self.role.value(), *(chosen or ()))


class AddDialog(Dialog):
    def __init__(self, parent: QWidget, offers: list[Offer], accepted: Accepted, role: str, taken: bool) -> None:
        super().__init__(parent, "Add data", "Add")
        body = QWidget()
        table = QGridLayout(body)
        table.setContentsMargins(0, 0, 8, 0)
        self._entries: list[_Entry] = []
        for at, offer in enumerate(offers):
            suggested = role if role in offer.roles and not self._entries else offer.suggested
            if suggested == "deposits" and taken and role != "deposits":
                suggested = "surface" if offer.measurements else "distance"
            taken |= suggested == "deposits"
            self._entries.append(entry := _Entry(offer, suggested))
            about = Line(offer.description, "muted", tip=offer.description)
            table.addWidget(column(Line(offer.name, "heading"), about, spacing=0), at, 0)
            table.addWidget(entry.role, at, 1)
            table.addWidget(entry.attribute, at, 2)
            entry.offer_attributes()
            entry.role.chosen.connect(self._check)
        table.setColumnStretch(0, 1)
        table.setRowStretch(len(offers), 1)
        scroll = named(QScrollArea(widgetResizable=True), style="clear")
        scroll.setWidget(body)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._note = Label(role="warning", wrap=True)
        self._rest = button("The rest are ordered values", self._order_the_rest)
        self.fill(Label("What is each file for?", "answer"), (scroll, 1), self._note, aside=self._rest)
        self.resize(860, min(660, 150 + 37 * len(offers)))
        self.accepted.connect(
            lambda: accepted(tuple(entry.use() for entry in self._entries if entry.role.value() != SKIP))
        )
        self._check()

    def _order_the_rest(self) -> None:
        for entry in self._entries:
            entry.role.show_value(entry.role.value() or "continuous")
        self._check()

    def _check(self) -> None:
        roles = [entry.role.value() for entry in self._entries]
        twice = [f"Only one file can be the {ROLES[role].lower()}." for role in PLACES if roles.count(role) > 1]
        self._note.say(twice[0] if twice else WHOLE_NUMBERS if None in roles else "")
        self._rest.setVisible(roles.count(None) > 1)
        self.go_ahead.setEnabled(None not in roles and not twice and set(roles) != {SKIP})
