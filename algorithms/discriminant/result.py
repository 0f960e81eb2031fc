"""The result of a discriminant analysis."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.discriminant.cautions import strayed_variables
from algorithms.discriminant.folds import Folds
from algorithms.discriminant.model import Model, Node
from algorithms.discriminant.outcome import Outcome
from algorithms.discriminant.prediction import Prediction
from algorithms.discriminant.sample import Sample
from algorithms.discriminant.study import Study
from algorithms.discriminant.tree import stage_name
from algorithms.discriminant.validation import StageRecord
from algorithms.notices import Notice
from algorithms.phrases import counted, listed, percent
from algorithms.tables import Table


@dataclass(frozen=True, eq=False)
class Result:
    study: Study
    table: Table
    """The training table with its derived variables."""
    sample: Sample
    folds: Folds
    model: Model
    training: Outcome
    leave_one_out: Outcome
    validated: Outcome
    interval: tuple[float, float]
    """95 %, of the validated accuracy."""
    records: tuple[StageRecord, ...]
    """One for each of the model's nodes."""
    predictions: tuple[Prediction, ...]
    tested: Prediction | None
    """The one of them that has labels to be scored against."""
    test: Outcome | None
    notices: tuple[Notice, ...]

    @property
    def selected(self) -> list[str]:
        return [self.sample.names[variable] for variable in self.model.variables]

    def branch_names(self, node: Node) -> list[str]:
        return [" + ".join(self.sample.classes[k] for k in branch) for branch in node.branches]

    def stage_title(self, node: Node) -> str:
        return f"{stage_name(node.path)}: {' | '.join(self.branch_names(node))}"

    @property
    def answer(self) -> str:
        sample, validated, used = self.sample, self.validated, len(self.model.variables)
        candidates, (low, high) = counted(len(sample.names), "variable"), self.interval
        guess = f"always guessing the largest class gets {percent(validated.baseline)}"
        if not used:
            return f"None of the {candidates} is in the model, so it cannot tell '{sample.class_column}'; {guess}."
        stages = f", in {len(self.model.nodes)} stages," if len(self.model.nodes) > 1 else ""
        text = (
            f"{used} of {candidates}{stages} name{'s' * (used == 1)} '{sample.class_column}' rightly for "
            f"{percent(validated.accuracy)} of {self.folds.samples} (95\u00a0% interval {100 * low:.0f} to "
            f"{percent(high)}); {guess}."
        )
        if validated.accuracy <= validated.baseline:
            text += " The model does no better than that guess."
        elif low <= validated.baseline:
            text += " The gain over that guess may be luck."
        if self.test:
            text += f" Test table: {int(self.test.confusion.trace()):,} of {len(self.test.truth):,} right."
        strayed = (at for each in self.predictions for at in strayed_variables(each, sample))
        if names := dict.fromkeys(sample.names[variable] for variable in strayed):
            text += f" Check {listed(names, 3)}: many new values are outside the training range."
        return text

    def summary(self) -> dict[str, Any]:
        """`steps` are those of the first stage; `stages` has every stage's."""
        names, classes = self.sample.names, self.sample.classes
        outcomes = {
            "resubstitution": self.training,
            "leave_one_out": self.leave_one_out,
            "validated": self.validated,
            **({"test": self.test} if self.test else {}),
        }
        stages = [
            {
                "groups": [[classes[k] for k in branch] for branch in node.branches],
                "selected": [names[variable] for variable in node.rule.variables],
                "steps": [
                    {"action": s.action, "variable": names[s.variable], "f": s.moved_f, "wilks": s.separation.wilks}
                    for s in node.steps[1 : node.adopted + 1]
                ],
            }
            for node in self.model.nodes
        ]
        costs = self.model.costs
        return {
            "rows_used": len(self.sample.rows),
            "classes": list(classes),
            "candidates": list(names),
            "steps": stages[0]["steps"],
            "selected": self.selected,
            "stages": stages,
            "accuracy": {name: outcome.accuracy for name, outcome in outcomes.items()},
            "interval": list(self.interval),
            "baseline": self.validated.baseline,
            "validation": {"by": self.folds.by, "column": self.folds.column, "folds": self.folds.count},
            "confusion": {name: outcome.confusion.tolist() for name, outcome in outcomes.items()},
            **({} if costs is None else {"mean_cost": {name: o.mean_cost(costs) for name, o in outcomes.items()}}),
            "predictions": [
                {
                    "table": each.title,
                    "rows": each.table.frame.index[each.rows].tolist(),
                    "classes": np.array([*classes, None], dtype=object)[each.classes].tolist(),
                    "unclassified": each.unclassified,
                    "unlike_every_class": int(each.unlike.sum()),
                }
                for each in self.predictions
            ],
        }
