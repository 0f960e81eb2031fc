"""The result of a discriminant analysis."""

from dataclasses import dataclass
from typing import Any

from algorithms.arrays import Floats
from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.rules.fitted import FittedModel
from algorithms.discriminant.rules.model import FittedStage, StagedRule
from algorithms.discriminant.rules.tree import stage_name
from algorithms.discriminant.study import Study
from algorithms.discriminant.validation.cautions import strayed_variables
from algorithms.discriminant.validation.folds import Folds
from algorithms.discriminant.validation.held_out import StageRecord
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.discriminant.validation.prediction import Batch, Prediction
from algorithms.messages import Message, Text, message, plural, sentences, tr
from algorithms.notices import Notice
from algorithms.phrases import listed, percent, quoted
from algorithms.tables import Table

UNEVEN = 2
"""Classes are uneven when the largest is this many times the smallest."""
RULE_PHRASES = {
    "linear": message("the linear rule"),
    "student": message("the Student-t rule"),
    "quadratic": message("the quadratic rule"),
    "flexible": message("the flexible rule"),
}


@dataclass(frozen=True, eq=False)
class Result:
    """A fitted and validated discriminant model.

    Attributes
    ----------
    answer
        The finding, in sentences.
    selected
        The variables that stepwise selection picked.
    used
        The variables of the rule: those, or all the candidates where that validates better.
    validated : Outcome
        The answers for held-out samples, with `accuracy` and `confusion`.
    predictions : tuple[Prediction, ...]
        The new, test and unlabelled samples with their classes.
    notices : tuple[Notice, ...]
        What was done to the data, and what limits the answer.
    """

    study: Study
    plan: Study
    """The study as it was carried out: for a gas log, with its shows as the tables."""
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
    elsewhere: Floats | None
    """Where a class occurs once: the validated accuracies with the boundaries drawn elsewhere."""
    records: tuple[StageRecord, ...]
    """One for each of the model's nodes."""
    predictions: tuple[Prediction, ...]
    tested: Prediction | None
    """The one of them that has labels to be scored against."""
    test: Outcome | None
    notices: tuple[Notice, ...]

    @property
    def fitted(self) -> FittedModel:
        return FittedModel.of(self.sample, self.model, self.study)

    @property
    def selected(self) -> list[str]:
        return list(dict.fromkeys(self.sample.names[at] for node in self.model.nodes for at in node.selected))

    @property
    def used(self) -> list[str]:
        return [self.sample.names[variable] for variable in self.model.variables]

    @property
    def of_shows(self) -> bool:
        """Whether the samples are the shows of a gas log."""
        return bool(self.table.found.get("shows"))

    @property
    def uneven(self) -> bool:
        return bool(self.sample.scatter.counts.max() >= UNEVEN * self.sample.scatter.counts.min())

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
        parts: list[Text] = [each.tally for each in self.predictions if each.of_shows and each.batch is Batch.NEW]
        parts.append(self._headline())
        if validated.accuracy <= validated.baseline:
            parts.append(tr("The model does no better than that guess."))
        elif self.interval[0] <= validated.baseline:
            parts.append(tr("The gain over that guess may be luck."))
        if self.elsewhere is not None:
            parts += self._about_single_runs(self.elsewhere)
        if self.folds.by == "random" and sample.lone_origin:
            parts.append(
                tr(
                    "Many classes come from a single '{column}', so this is not a forecast for another one.",
                    column=sample.lone_origin,
                )
            )
        if self.uneven:
            parts.append(
                tr("Counting each class equally, it gets {share}.", share=percent(validated.balanced_accuracy))
            )
        parts.append(self._basis())
        if self.test:
            right = int(self.test.confusion.trace())
            parts.append(tr("Test table: {right:,} of {count:,} right.", right=right, count=len(self.test.truth)))
        strayed = (at for each in self.predictions for at in strayed_variables(each))
        if names := dict.fromkeys(sample.names[variable] for variable in strayed):
            parts.append(tr("Check {names}: many new values are outside the training range.", names=listed(names, 3)))
        return str(sentences(*parts))

    @property
    def _candidates(self) -> Message:
        return plural("{count} variable", "{count:,} variables", len(self.sample.names))

    def _headline(self) -> Message:
        return message(
            "The model gets '{column}' right for {accuracy} of {samples} (95\u00a0% interval {low:.0f} to {high}); "
            "always guessing the largest class gets {baseline}.",
            column=self.sample.class_column,
            accuracy=percent(self.validated.accuracy),
            samples=self.folds.samples,
            low=100 * self.interval[0],
            high=percent(self.interval[1]),
            baseline=percent(self.validated.baseline),
        )

    def _about_single_runs(self, elsewhere: Floats) -> list[Text]:
        moved = message(
            "Boundaries drawn elsewhere score {mean} ({low:.0f} to {high}).",
            mean=percent(float(elsewhere.mean())),
            low=100 * float(elsewhere.min()),
            high=percent(float(elsewhere.max())),
        )
        if len(self.folds.once) == len(self.sample.classes):
            return [moved, message("Each class occurs once, so this is not a forecast for another well.")]
        once = plural(
            "{names} occurs once, so this is not a forecast for another well.",
            "{names} each occur once, so this is not a forecast for another well.",
            len(self.folds.once),
            names=quoted((self.sample.classes[k] for k in self.folds.once), 3),
        )
        return [moved, once]

    def _basis(self) -> Message:
        nodes = self.model.nodes
        rules = listed(dict.fromkeys(RULE_PHRASES[node.rule_name] for node in nodes))
        values = {"rules": rules, "used": len(self.used), "candidates": self._candidates}
        if len(nodes) > 1:
            return message(
                "It uses {rules} on {used} of {candidates}, in {stages} stages.", stages=len(nodes), **values
            )
        if nodes[0].uses_unselected:
            return message(
                "It uses {rules} on {used} of {candidates}, which validates better than the {selected} picked "
                "stepwise.",
                selected=len(self.selected),
                **values,
            )
        return message("It uses {rules} on {used} of {candidates}.", **values)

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
                "selected": [names[variable] for variable in node.selected],
                "used": [names[variable] for variable in node.rule.variables],
                "rule": node.rule_name,
                "temperature": node.rule.temperature,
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
            "used": self.used,
            "rule": stages[0]["rule"],
            "transforms": {name: self.sample.encoding.label(at) for at, name in enumerate(names)},
            "balanced_accuracy": self.validated.balanced_accuracy,
            "log_loss": self.validated.log_loss,
            **({} if self.elsewhere is None else {"boundaries_elsewhere": self.elsewhere.tolist()}),
            "stages": stages,
            "accuracy": {name: outcome.accuracy for name, outcome in outcomes.items()},
            "interval": list(self.interval),
            "baseline": self.validated.baseline,
            "validation": {"by": self.folds.by, "column": self.folds.column, "folds": self.folds.count},
            "confusion": {name: outcome.confusion.tolist() for name, outcome in outcomes.items()},
            **({} if costs is None else {"mean_cost": {name: o.mean_cost(costs) for name, o in outcomes.items()}}),
            "predictions": [each.summary() for each in self.predictions],
        }
