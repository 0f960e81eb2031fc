"""What every prospectivity map has, whether it was trained here or not."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from algorithms.messages import plural, tr
from algorithms.notices import Notice
from algorithms.phrases import percent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.overlays import Overlay
from algorithms.prospectivity.scoring.ranking import RankedMap
from algorithms.prospectivity.study import Study, TargetNote
from algorithms.prospectivity.targets.finding import Targets
from algorithms.prospectivity.targets.listing import NOTE_COLUMNS, TargetList
from algorithms.prospectivity.targets.parcels import Parcels
from algorithms.prospectivity.validation.curves import SuccessRateCurve
from algorithms.prospectivity.validation.held_out import Validated


def share_text(share: float) -> str:
    return f"{100 * share:.{2 if share < 0.095 else 3}g}\u00a0%"


@dataclass(frozen=True, eq=False)
class ScoredMap:
    study: Study
    stack: Stack
    proposed_cell: float
    deposits: Sites | None
    scores: RankedMap
    targets: Targets
    target_list: TargetList
    parcels: Parcels | None
    overlays: tuple[Overlay, ...]
    notices: tuple[Notice, ...]
    test_deposits: SuccessRateCurve | None
    """How the separate test deposits rank on this map."""
    pinned: ScoredMap | None

    @property
    def grid(self) -> Grid:
        return self.stack.grid

    @property
    def target_share(self) -> float:
        return float(self.targets.table["Area (km²)"].sum() / self.stack.km2)

    @property
    def targets_text(self) -> str:
        count, listed = len(self.targets.table), len(self.target_list.table)
        if listed < count:
            return tr("The best {listed:,} of {count:,} targets are listed.", listed=listed, count=count)
        return str(plural("{count} target is listed.", "{count:,} targets are listed.", count))

    @property
    def answer(self) -> str:
        raise NotImplementedError

    @property
    def test(self) -> Validated | None:
        """Of the main map, on held-out blocks."""
        raise NotImplementedError

    def summary(self) -> dict[str, Any]:
        figures: dict[str, Any] = {
            "deposits_used": len(self.deposits.used) if self.deposits else 0,
            "cells": self.stack.cells,
            "cell": self.grid.cell,
            "area_km2": self.stack.km2,
            "top_share": self.scores.cut(self.study.targets.top / 100)[1],
            "targets": len(self.targets.table),
            "targets_listed": len(self.target_list.table),
        }
        if tested := self.test_deposits:
            figures["test_deposits"] = {
                "count": len(tested.above),
                "auc": tested.auc,
                "in_top": tested.within(figures["top_share"]),
            }
        if self.pinned and self.pinned.test:
            figures["pinned"] = self.pinned.test.summary()
        return figures

    def comparisons(self) -> list[str]:
        """Sentences on the separate test deposits and the pinned run."""
        said, share = [], self.scores.cut(self.study.targets.top / 100)[1]
        if tested := self.test_deposits:
            said.append(
                str(
                    plural(
                        "The top {share} holds {found} of {count} separate test deposit (AUC {auc:.2f}).",
                        "The top {share} holds {found} of {count:,} separate test deposits (AUC {auc:.2f}).",
                        len(tested.above),
                        share=share_text(share),
                        found=percent(tested.within(share)),
                        auc=tested.auc,
                    )
                )
            )
        if self.pinned and (before := self.pinned.test) and (now := self.test):
            said.append(
                tr(
                    "Since the pinned run, the matched AUC has changed by {matched:+.2f} and the validated AUC by "
                    "{auc:+.2f}.",
                    matched=now.matched - before.matched,
                    auc=now.success_rate.auc - before.success_rate.auc,
                )
            )
        return said

    def success_text(self, top: float) -> str:
        raise NotImplementedError

    def cell_table(self, cell: int) -> pd.DataFrame:
        raise NotImplementedError

    def cell_at(self, x: float, y: float) -> int | None:
        """The scored cell at map coordinates, if there is one."""
        cells = self.grid.cells_at(self.grid.to_cells(np.array([[x, y]])))
        return int(cells[0]) if cells[0] >= 0 and self.stack.inside.at(cells)[0] else None

    def noting(self, study: Study, row: int, column: str, text: str) -> Study:
        """The study with the Name, Status or Note of a target changed. `row` is its index in the target list."""
        if (known := self.target_list.noted.get(row)) is None:
            x, y = self.targets.table[["X", "Y"]].to_numpy()[row]
            known = TargetNote(x=x, y=y, crs=self.grid.crs)
        notes = {(note.x, note.y): note for note in study.targets.notes}
        notes[known.x, known.y] = notes.get((known.x, known.y), known).edit(**{NOTE_COLUMNS[column]: text})
        return study.edit_at(
            "targets.notes", tuple(note for note in notes.values() if note.name or note.status or note.note)
        )
