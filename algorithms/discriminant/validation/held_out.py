"""Cross-validation that repeats the whole recipe, from the transforms to the choice of rule, inside each fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Indices, softmax
from algorithms.discriminant.data.gaps import Completion, complete
from algorithms.discriminant.data.rows import rows_by_code, thinned
from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.data.transforms import bent, choose_bends
from algorithms.discriminant.rules.choosing import Form, TrainingRows
from algorithms.discriminant.rules.model import FittedStage, Procedure, StagedRule, fit
from algorithms.discriminant.validation.folds import DEPTH_BLOCKS, Folds, by_runs
from algorithms.discriminant.validation.outcome import Outcome, confusion_of
from algorithms.messages import tr
from algorithms.progress import Progress, during, silent

INNER_FOLDS = 4
INNER_ROWS = 3_000
MOST_ROWS_TO_REBEND = 20_000
"""A transform never sees the class, and past this a fold makes no difference to it."""
TYPICALITY_ROWS = 300
ROTATIONS = 20
ROTATED_ROWS = 1_200
ROW_STEPS = 600_000
FEWEST_CURVE_ROWS = 3_000
"""The accuracy at each step is measured on ROW_STEPS / steps rows, and never on fewer than these."""


@dataclass(frozen=True, eq=False)
class StageRecord:
    """How one stage fared across the folds."""

    chosen: Floats
    """(p,) the share of folds that selected each variable."""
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
    for position, model, rows, values, report in _fold_models(sample, folds, procedures, progress):
        _answer(outcomes[position], model, values, rows, report)
    return outcomes


def validate_in_detail(
    sample: Sample, folds: Folds, procedure: Procedure, whole: StagedRule, progress: Progress = silent
) -> tuple[Outcome, tuple[StageRecord, ...], Floats]:
    """The held-out answers, a record for each stage of `whole`, and how typical held-out samples are of any class.

    `whole` is the model that the recipe gives on all rows.
    """
    typicality = []
    outcome, records, measured = _blank_outcome(sample), [], []
    for node in whole.nodes:
        shape = len(node.steps), len(node.branches), len(node.branches)
        records.append(StageRecord(np.zeros(len(sample.names)), np.zeros(shape, dtype=np.intp)))
        reaching = np.flatnonzero(node.branch_of[sample.labels] >= 0)
        measured.append(np.zeros(len(sample.labels), dtype=bool))
        measured[-1][thinned(reaching, max(FEWEST_CURVE_ROWS, ROW_STEPS // len(node.steps)))] = True
    for _, model, rows, values, report in _fold_models(sample, folds, [procedure], progress):
        _answer(outcome, model, values, rows, report)
        if not sample.classical:
            typicality.append(model.typicality(values[:: len(values) // TYPICALITY_ROWS + 1]).max(axis=1))
        twins = {node.path: node for node in model.nodes}
        for node, record, wanted in zip(whole.nodes, records, measured, strict=True):
            if twin := twins.get(node.path):
                record.chosen[twin.selected] += 1 / folds.count
                costs = whole.costs if len(whole.nodes) == 1 else None
                _score_steps(
                    record,
                    node=node,
                    twin=twin,
                    costs=costs,
                    values=values[wanted[rows]],
                    labels=sample.labels[rows[wanted[rows]]],
                    progress=report,
                )
    return outcome, tuple(records), np.concatenate(typicality or [np.zeros(0)])


def _fold_models(
    sample: Sample, folds: Folds, procedures: Sequence[Procedure], progress: Progress
) -> Iterator[tuple[int, StagedRule, Indices, Floats, Progress]]:
    for fold, rows in enumerate(rows_by_code(folds.of_row, folds.count)):
        report = during(
            progress, fold / folds.count, tr("Validating, fold {fold} of {count}", fold=fold + 1, count=folds.count)
        )
        if not len(rows):
            continue
        kept, tried = np.flatnonzero(folds.of_row != fold), None
        bends = sample.encoding.bends
        if len(kept) <= MOST_ROWS_TO_REBEND:
            bends = choose_bends(sample.unbent, kept, sample.encoding.having("auto"))
        if sample.scatter.measured is None and np.array_equal(bends, sample.encoding.bends, equal_nan=True):
            scatter = sample.scatter.without(sample.values, sample.labels, rows, report)
            if any(procedure.tries_rules for procedure in procedures):
                tried = training_rows(sample, folds, thinned(kept, INNER_ROWS))
        else:
            values = bent(sample.unbent[kept], bends)
            completion = complete(values, sample.labels[kept], len(sample.classes), report)
            scatter, tried = completion.scatter, _training_rows(values, completion, sample.labels[kept], folds, kept)
        held_out = bent(sample.unbent[rows], bends)
        for position, procedure in enumerate(procedures):
            yield position, fit(scatter, sample.names, sample.classes, procedure, report, tried), rows, held_out, report


def training_rows(sample: Sample, folds: Folds, rows: Indices | None = None) -> TrainingRows:
    """For trying rules on these rows of the sample, or on all."""
    rows = thinned(np.arange(len(sample.labels)), INNER_ROWS) if rows is None else rows
    completion = replace(sample.completion, filled=sample.completion.filled[rows])
    return _training_rows(sample.values[rows], completion, sample.labels[rows], folds, rows)


def _training_rows(
    values: Floats, completion: Completion, labels: Indices, folds: Folds, rows: Indices
) -> TrainingRows:
    """Inner folds are made of whole outer ones, so they too keep wells and runs together."""
    few = thinned(np.arange(len(rows)), INNER_ROWS)
    clusters = few if folds.clusters is None else folds.clusters[rows[few]]
    inner = np.unique(folds.of_row[rows[few]], return_inverse=True)[1]
    if not inner.any():
        inner = np.unique(clusters, return_inverse=True)[1]
    return TrainingRows(
        values=values[few],
        filled=completion.filled[few],
        uncertainty=completion.uncertainty,
        labels=labels[few],
        folds=inner % INNER_FOLDS,
        clusters=clusters,
    )


def with_boundaries_moved(
    sample: Sample, folds: Folds, procedure: Procedure, whole: StagedRule, progress: Progress = silent
) -> Floats:
    """The validated accuracies with the labels rotated down the hole: what smooth curves earn for any boundaries."""
    assert folds.order is not None
    order = folds.order[:: len(folds.order) // ROTATED_ROWS + 1]
    first, depths, accuracies = whole.nodes[0], np.arange(len(order), dtype=float), []
    if procedure.tries_rules:
        procedure = replace(
            procedure, form=Form(first.rule.own_share, first.uses_unselected, shrinkage=first.rule.shrinkage)
        )
    # Gaps are filled without the class, since the classes are about to move.
    values = complete(sample.values[order], np.zeros_like(order), 1, progress).filled
    plain = replace(
        sample.encoding, transforms=tuple("none" for _ in sample.names), bends=np.full(len(sample.names), np.nan)
    )
    for turn in range(1, ROTATIONS):
        report = during(progress, turn / ROTATIONS, tr("Trying boundaries drawn elsewhere"))
        labels = np.roll(sample.labels[order], turn * len(order) // ROTATIONS)
        completion = complete(values, labels, len(sample.classes))
        moved = replace(
            sample, encoding=plain, rows=order, values=values, unbent=values, labels=labels, completion=completion
        )
        # The run that the rotation has wrapped round is still one run.
        blocks = by_runs(labels, np.roll(depths, turn * len(order) // ROTATIONS), None, DEPTH_BLOCKS)
        accuracies.append(validate(moved, blocks, [procedure], report)[0].accuracy)
    return np.array(accuracies)


def _blank_outcome(sample: Sample) -> Outcome:
    posteriors = np.empty((len(sample.labels), len(sample.classes)))
    return Outcome(sample.labels, np.empty_like(sample.labels), posteriors, sample.rows)


def _answer(outcome: Outcome, model: StagedRule, values: Floats, rows: Indices, progress: Progress) -> None:
    answers = model.classify(values, progress)
    outcome.answers[rows], outcome.posteriors[rows] = answers.classes, answers.posteriors


def _score_steps(
    record: StageRecord,
    node: FittedStage,
    twin: FittedStage,
    costs: Floats | None,
    values: Floats,
    labels: Indices,
    progress: Progress,
) -> None:
    """`twin` is the stage `node` as a fold fitted it."""
    truth = node.branch_of[labels]
    branches = node.branch_of[[branch[0] for branch in twin.branches]]
    for step in range(len(node.steps)):
        progress(0, "")
        # At the last step each fold runs to its own end, as it does for the headline.
        rule = twin.rule_at(len(twin.steps) if step == len(node.steps) - 1 else step)
        scores = (twin.rule if step == node.adopted else rule).scores(values)
        if not step:
            # Holding out a site can make its own class the rarer one, and the bare priors then always wrong.
            scores = np.broadcast_to(np.log(node.rule.priors[branches]), scores.shape)
        answers = branches[scores.argmax(axis=1)] if costs is None else (softmax(scores) @ costs[branches]).argmin(1)
        record.confusions[step] += confusion_of(truth, answers, len(node.branches))
