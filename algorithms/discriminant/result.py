"""The result of a discriminant analysis."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.rules.fitted import FittedModel
from algorithms.discriminant.rules.model import FittedStage, StagedRule
from algorithms.discriminant.rules.tree import stage_name
from algorithms.discriminant.study import Study
from algorithms.discriminant.validation.cautions import strayed_variables
from algorithms.discriminant.validation.folds import Folds
from algorithms.discriminant.validation.held_out import StageRecord
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.discriminant.validation.prediction import Prediction
from algorithms.messages import Message, Text, message, plural, sentences, tr
from algorithms.notices import Notice
from algorithms.phrases import listed, percent
from algorithms.tables import Table


@dataclass(frozen=True, eq=False)
class Result:
    """A fitted and validated discriminant model.

    Attributes
    ----------
    answer
        The finding, in sentences.
    selected
        The names of the model's variables.
    validated : Outcome
        The answers for held-out samples, with `accuracy` and `confusion`.
    predictions : tuple[Prediction, ...]
        The new, test and unlabelled samples with their classes.
    notices : tuple[Notice, ...]
        What was done to the data, and what limits the answer.
    """

    study: Study
    table: Table
    """The training table with its derived variables."""
    sample: Sample
    folds: Folds
    model: StagedRule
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
    def fitted(self) -> FittedModel:
        return FittedModel.of(self.sample, self.model)

    @property
    def selected(self) -> list[str]:
        return [self.sample.names[variable] for variable in self.model.variables]

    def branch_names(self, node: FittedStage) -> list[str]:
        return [" + ".join(self.sample.classes[k] for k in branch) for branch in node.branches]

    def stage_title(self, node: FittedStage) -> str:
        return f"{stage_name(node.path)}: {' | '.join(self.branch_names(node))}"

    @property
    def answer(self) -> str:
        sample, validated = self.sample, self.validated
        if not len(self.model.variables):
            return tr(
                "None of the {candidates} is in the model, so it cannot tell '{column}'; always guessing the largest "
                "class gets {baseline}.",
                candidates=self._candidates,
                column=sample.class_column,
                baseline=percent(validated.baseline),
            )
        parts: list[Text] = [self._headline()]
        if validated.accuracy <= validated.baseline:
            parts.append(tr("The model does no better than that guess."))
        elif self.interval[0] <= validated.baseline:
            parts.append(tr("The gain over that guess may be luck."))
        if self.test:
            right = int(self.test.confusion.trace())
            parts.append(tr("Test table: {right:,} of {count:,} right.", right=right, count=len(self.test.truth)))
        strayed = (at for each in self.predictions for at in strayed_variables(each, sample))
        if names := dict.fromkeys(sample.names[variable] for variable in strayed):
            parts.append(tr("Check {names}: many new values are outside the training range.", names=listed(names, 3)))
        return str(sentences(*parts))

    @property
    def _candidates(self) -> Message:
        return plural("{count} variable", "{count:,} variables", len(self.sample.names))

    def _headline(self) -> Message:
        candidates, (low, high) = self._candidates, self.interval
        if len(self.model.nodes) > 1:
            candidates = message("{variables}, in {stages} stages,", variables=candidates, stages=len(self.model.nodes))
        return plural(
            "{count} of {candidates} names '{column}' rightly for {accuracy} of {samples} (95\u00a0% interval "
            "{low:.0f} to {high}); always guessing the largest class gets {baseline}.",
            "{count} of {candidates} name '{column}' rightly for {accuracy} of {samples} (95\u00a0% interval "
            "{low:.0f} to {high}); always guessing the largest class gets {baseline}.",
            len(self.model.variables),
            candidates=candidates,
            column=self.sample.class_column,
            accuracy=percent(self.validated.accuracy),
            samples=self.folds.samples,
            low=100 * low,
            high=percent(high),
            baseline=percent(self.validated.baseline),
        )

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
                    "table": each.batch.value,
                    "rows": each.table.frame.index[each.rows].tolist(),
                    "classes": np.array([*classes, None], dtype=object)[each.classes].tolist(),
                    "unclassified": each.unclassified,
                    "unlike_every_class": int(each.unlike.sum()),
                }
                for each in self.predictions
            ],
        }
