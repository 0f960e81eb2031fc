"""A map that was not trained on this ground: a fuzzy overlay, or a saved model's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.messages import heading, plural, sentences, tr
from algorithms.phrases import percent
from algorithms.prospectivity.evidence.stack import Places
from algorithms.prospectivity.grid.fields import Field
from algorithms.prospectivity.result import matched_text
from algorithms.prospectivity.scored import ScoredMap, share_text
from algorithms.prospectivity.validation.curves import SuccessRateCurve
from algorithms.prospectivity.validation.held_out import Validated


@dataclass(frozen=True, eq=False)
class UntrainedResult(ScoredMap):
    """What `analyse` gives with too few deposits to train on, with `fuzzy.always`, or with a saved model.

    Attributes
    ----------
    answer, targets, target_list, notices
        As in `Result`.
    validated
        The matched test and the intervals, where there are deposits enough for them.
    """

    effects_of: Callable[[Places], Floats]
    validated: Validated | None
    location: Validated | None
    uncertainty: Field | None
    unlike: Field | None
    """1 where the ground is unlike a saved model's training."""

    @property
    def key(self) -> str:
        return "saved" if self.study.saved_model else "fuzzy"

    @property
    def success_rate(self) -> SuccessRateCurve | None:
        return self.scores.success_rate(self.deposits.used.cells) if self.deposits else None

    @property
    def unlike_share(self) -> float:
        return float(self.unlike.at(self.stack.sample.cells).mean()) if self.unlike else 0.0

    def success_text(self, top: float) -> str:
        share = self.scores.cut(top / 100)[1]
        if not self.success_rate:
            return tr("The top {share} of the area is outlined", share=share_text(share))
        return tr(
            "The top {share} of the area holds {found} of the known deposits",
            share=share_text(share),
            found=percent(self.success_rate.within(share)),
        )

    @property
    def answer(self) -> str:
        source = tr(
            "This map is a fuzzy overlay: it rests on judgement of what is favourable, and learns nothing from "
            "deposits."
        )
        if self.study.saved_model:
            source = tr(
                "This map is a saved model's; {share} of the area is unlike its training.",
                share=percent(self.unlike_share),
            )
        return str(sentences(source, self._test_text(), self.targets_text, *self.comparisons()))

    def _test_text(self) -> str:
        if not (self.deposits and self.success_rate):
            return tr("There are no known deposits to test it on.")
        within = plural(
            "The top {share} of the area holds {held} of {count} known deposit.",
            "The top {share} of the area holds {held} of {count:,} known deposits.",
            len(self.deposits.used),
            share=share_text(self.target_share),
            held=int(self.targets.table["Deposits"].sum()),
        )
        if not (self.validated and self.location):
            return str(sentences(within, tr("That is too few, or too close together, for a fair test.")))
        verdict = tr("The evidence predicts deposits beyond nearness to known ones.")
        if not self.validated.beats_location:
            verdict = tr("The evidence is not shown to predict deposits beyond nearness to known ones.")
        ordinary = tr(
            "Validated AUC {auc:.2f}, against {location:.2f} for location alone.",
            auc=self.validated.success_rate.auc,
            location=self.location.success_rate.auc,
        )
        return str(sentences(within, verdict, matched_text(self.validated), ordinary))

    @property
    def test(self) -> Validated | None:
        return self.validated

    def summary(self) -> dict[str, Any]:
        tests = {self.key: self.validated, "location": self.location}
        return {
            **super().summary(),
            "method": self.key,
            "auc": {key: each.summary() for key, each in tests.items() if each},
            "unlike_training": self.unlike_share if self.unlike else None,
        }

    def cell_table(self, cell: int) -> pd.DataFrame:
        place, layers = self.stack.places(np.array([cell])), self.stack.layers
        return pd.DataFrame(
            {
                heading("Layer"): [layer.title for layer in layers],
                heading("Value"): [
                    layer.label(value) for layer, value in zip(layers, place.values[0].tolist(), strict=True)
                ],
                heading("Adds") if self.study.saved_model else heading("Membership"): self.effects_of(place)[0],
            }
        )
