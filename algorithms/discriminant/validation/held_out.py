"""Cross-validation that repeats the whole recipe, selection included, inside each fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Indices, softmax
from algorithms.discriminant.data.rows import rows_by_code, thinned
from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.rules.model import FittedStage, Procedure, StagedRule, fit
from algorithms.discriminant.validation.folds import Folds
from algorithms.discriminant.validation.outcome import Outcome, confusion_of
from algorithms.messages import tr
from algorithms.progress import Progress, during, silent

ROW_STEPS = 600_000
FEWEST_CURVE_ROWS = 3_000
"""The accuracy at each step is measured on ROW_STEPS / steps rows, and never on fewer than these."""


@dataclass(frozen=True, eq=False)
class StageRecord:
    """How one stage fared across the folds."""

    chosen: Floats
    """(p,) the share of folds that used each variable."""
    confusions: Indices
    """(steps, branches, branches): held-out answers, had each fold stopped at that step."""

    @property
    def accuracies(self) -> Floats:
        shares: Floats = self.confusions.trace(axis1=1, axis2=2) / max(1, self.confusions[0].sum())
        return shares


def validate(
    sample: Sample, folds: Folds, procedures: Sequence[Procedure], progress: Progress = silent
) -> list[Outcome]:
    """The held-out answers of each recipe, on the same folds."""
    outcomes = [_blank_outcome(sample) for _ in procedures]
    for position, model, rows, report in _fold_models(sample, folds, procedures, progress):
        _answer(outcomes[position], model, sample, rows, report)
    return outcomes


def validate_in_detail(
    sample: Sample, folds: Folds, procedure: Procedure, whole: StagedRule, progress: Progress = silent
) -> tuple[Outcome, tuple[StageRecord, ...]]:
    """The held-out answers, and a record for each stage of `whole`, the model that the recipe gives on all rows."""
    outcome, records, measured = _blank_outcome(sample), [], []
    for node in whole.nodes:
        shape = len(node.steps), len(node.branches), len(node.branches)
        records.append(StageRecord(np.zeros(len(sample.names)), np.zeros(shape, dtype=np.intp)))
        reaching = np.flatnonzero(node.branch_of[sample.labels] >= 0)
        measured.append(np.zeros(len(sample.labels), dtype=bool))
        measured[-1][thinned(reaching, max(FEWEST_CURVE_ROWS, ROW_STEPS // len(node.steps)))] = True
    for _, model, rows, report in _fold_models(sample, folds, [procedure], progress):
        _answer(outcome, model, sample, rows, report)
        twins = {node.path: node for node in model.nodes}
        for node, record, wanted in zip(whole.nodes, records, measured, strict=True):
            if twin := twins.get(node.path):
                record.chosen[twin.rule.variables] += 1 / folds.count
                costs = whole.costs if len(whole.nodes) == 1 else None
                _score_steps(
                    record, node=node, twin=twin, costs=costs, sample=sample, rows=rows[wanted[rows]], progress=report
                )
    return outcome, tuple(records)


def _fold_models(
    sample: Sample, folds: Folds, procedures: Sequence[Procedure], progress: Progress
) -> Iterator[tuple[int, StagedRule, Indices, Progress]]:
    for fold, rows in enumerate(rows_by_code(folds.of_row, folds.count)):
        report = during(
            progress, fold / folds.count, tr("Validating, fold {fold} of {count}", fold=fold + 1, count=folds.count)
        )
        scatter = sample.scatter.without(sample.values, sample.labels, rows, report)
        for position, procedure in enumerate(procedures):
            yield position, fit(scatter, sample.names, sample.classes, procedure, report), rows, report


def _blank_outcome(sample: Sample) -> Outcome:
    posteriors = np.empty((len(sample.labels), len(sample.classes)))
    return Outcome(sample.labels, np.empty_like(sample.labels), posteriors, sample.rows)


def _answer(outcome: Outcome, model: StagedRule, sample: Sample, rows: Indices, progress: Progress) -> None:
    answers = model.classify(sample.values[rows], progress)
    outcome.answers[rows], outcome.posteriors[rows] = answers.classes, answers.posteriors


def _score_steps(
    record: StageRecord,
    node: FittedStage,
    twin: FittedStage,
    costs: Floats | None,
    sample: Sample,
    rows: Indices,
    progress: Progress,
) -> None:
    """`twin` is the stage `node` as a fold fitted it."""
    values, truth = sample.values[rows], node.branch_of[sample.labels[rows]]
    branches = node.branch_of[[branch[0] for branch in twin.branches]]
    for step in range(len(node.steps)):
        progress(0, "")
        # At the last step each fold runs to its own end, as it does for the headline.
        scores = twin.rule_at(len(twin.steps) if step == len(node.steps) - 1 else step).scores(values)
        if not step:
            # Holding out a site can make its own class the rarer one, and the bare priors then always wrong.
            scores = np.broadcast_to(np.log(node.rule.priors[branches]), scores.shape)
        answers = branches[scores.argmax(axis=1)] if costs is None else (softmax(scores) @ costs[branches]).argmin(1)
        record.confusions[step] += confusion_of(truth, answers, len(node.branches))
