"""Adding files to a study: each is looked at, and the user says what it is for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from algorithms.errors import InputError
from algorithms.messages import Text, message, tr
from algorithms.progress import Progress
from algorithms.prospectivity.frontend import (
    LABELLED,
    PLACES,
    ROLES,
    SKIP,
    Features,
    Offer,
    Origin,
    Use,
    is_table,
    offers_among,
    origins_in,
    suggested_roles,
)
from algorithms.sources import map_sources
from algorithms.tables import TableSource
from ui.tables.importing import import_table
from ui.widgets.controls import Choice, button, column, named
from ui.widgets.dialog import Dialog
from ui.widgets.text import Label, Line
from ui.work.workspace import workspace_of

WHOLE_NUMBERS = message(
    "Whole numbers may be codes with no order, such as rock units (classes), or grades and ranked classes (ordered "
    "values). Only you can tell which."
)
NO_DEPOSITS = message(
    "No file is marked as the known deposits. If one holds them, say so; without them the map is an untrained overlay."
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
            workspace_of(parent).run(tr("Looking at the files"), look, ask)

    def look(progress: Progress) -> list[Offer]:
        origins = dict.fromkeys([*imported, *(origin for path in maps for origin in origins_in(path, tables=True))])
        kept = [map_sources(origin, lambda source: source.kept()) for origin in origins]
        offers = offers_among(kept, kept[: len(imported)], progress)
        if role and not any(role in offer.roles for offer in offers):
            raise InputError(
                "'{name}' holds {description}. It cannot serve as '{role}'.",
                name=offers[0].name,
                description=offers[0].description,
                role=ROLES[role],
            )
        return offers

    def ask(offers: list[Offer]) -> None:
        if role and len(offers) == 1 and not (role == "deposits" and offers[0].subsets):
            accepted((Use(offers[0].origin, role),))
        else:
            AddDialog(parent=parent, offers=offers, accepted=accepted, role=role, taken=taken).open()

    next_table()


class _Entry:
    def __init__(self, offer: Offer, role: str | None) -> None:
        self.offer = offer
        keys = [*([] if role else [None]), *offer.roles, SKIP]
        titles: dict[str | None, Text] = {None: tr("Choose…"), SKIP: tr("Leave out")}
        titles.update(ROLES.items())
        roles = {key: titles[key] for key in keys}
        self.role, self.attribute = (
            Choice(tr("Use {name} as", name=offer.name), roles, width=24, key=f"role of {offer.name}"),
            Choice(tr("Attribute of {name}", name=offer.name), width=20, key=f"part of {offer.name}"),
        )
        self.role.show_value(role)
        self.role.chosen.connect(self.offer_attributes)

    def offer_attributes(self) -> None:
        offer, role = self.offer, self.role.value()
        if role == "deposits":
            kinds = {rule: f"{rule} ({count:,})" for rule, count in offer.subsets}
            self.attribute.offer({"": tr("All sites"), **kinds})
            self.attribute.setVisible(bool(kinds))
            return
        options: dict[tuple[str, bool], str] = {(name, True): name for name in offer.classes if role == "polygons"}
        if role == "polygons":
            options[("", True)] = tr("Inside or outside")
        for name in (*offer.measurements, *offer.others):
            options[(name, False)] = name
            if role == "polygons" and name in offer.measurements:
                options[(name, True)] = tr("{name} (as classes)", name=name)
        self.attribute.offer(options)
        self.attribute.setVisible(role in ("polygons", "surface"))

    def use(self) -> Use:
        if self.role.value() == "deposits" and (rule := self.attribute.value()):
            return Use(self.offer.origin.edit(keep=rule), "deposits")
        chosen = self.attribute.value() if self.role.value() in ("polygons", "surface") else None
        attribute, categorical = chosen or ("", False)
        return Use.of(self.offer, self.role.value(), attribute, categorical)


class AddDialog(Dialog):
    def __init__(self, parent: QWidget, offers: list[Offer], accepted: Accepted, role: str, taken: bool) -> None:
        super().__init__(parent, tr("Add data"), tr("Add"))
        body = QWidget()
        table = QGridLayout(body)
        table.setContentsMargins(0, 0, 8, 0)
        self._entries: list[_Entry] = []
        self._wants_deposits = not (taken or role) and any("deposits" in offer.roles[:1] for offer in offers)
        roles = suggested_roles(offers, taken and role != "deposits")
        if role in offers[0].roles and role not in roles:
            roles[0] = role
        for at, (offer, suggested) in enumerate(zip(offers, roles, strict=True)):
            self._entries.append(entry := _Entry(offer, suggested))
            about = Line(offer.description, "muted", tip=offer.description)
            table.addWidget(column(Line(offer.name, "heading"), about, spacing=0), at, 0)
            table.addWidget(entry.role, at, 1)
            table.addWidget(entry.attribute, at, 2)
            entry.offer_attributes()
            entry.role.chosen.connect(self._check)
        table.setColumnStretch(0, 1)
        table.setRowStretch(len(offers), 1)
        scroll = named(QScrollArea(widgetResizable=True), key="clear")
        scroll.setWidget(body)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._note = Label(role="warning", wrap=True)
        self._rest = button(tr("The rest are ordered values"), self._order_the_rest, key="the rest are ordered values")
        self.fill(Label(tr("What is each file for?"), "answer"), (scroll, 1), self._note, aside=self._rest)
        self.resize(940, min(660, 150 + 37 * len(offers)))
        self.accepted.connect(
            lambda: accepted(tuple(entry.use() for entry in self._entries if entry.role.value() != SKIP))
        )
        self._check()

    def _order_the_rest(self) -> None:
        for entry in self._entries:
            entry.role.show_value(entry.role.value() or "continuous")
        self._check()

    def _check(self) -> None:
        chosen = (entry.role.value() for entry in self._entries)
        roles = ["deposits" if role == LABELLED else role for role in chosen]
        twice = [
            tr("Only one file can serve as '{role}'.", role=ROLES[role]) for role in PLACES if roles.count(role) > 1
        ]
        if twice:
            self._note.say(twice[0])
        elif None in roles:
            self._note.say(WHOLE_NUMBERS)
        else:
            self._note.say(NO_DEPOSITS if self._wants_deposits and "deposits" not in roles else "")
        self._rest.setVisible(roles.count(None) > 1)
        self.go_ahead.setEnabled(None not in roles and not twice and set(roles) != {SKIP})
