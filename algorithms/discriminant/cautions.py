"""What a reader should know before trusting a model or its predictions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from algorithms.discriminant.model import Model
from algorithms.discriminant.prediction import Prediction
from algorithms.discriminant.sample import Sample
from algorithms.discriminant.stepwise import most_variables
from algorithms.discriminant.study import Study
from algorithms.discriminant.tree import stage_name
from algorithms.errors import InputError
from algorithms.names import find_name
from algorithms.notices import Notice, note, warning
from algorithms.phrases import alternatives, counted, figure, listed, percent, quoted
from algorithms.tables import Table
from algorithms.tables.roles import FEW_VALUES

OFFER = " 'Classify incomplete samples' (--fill-gaps) uses what they do have."
FEW_SAMPLES = 5
OTHER_SCALE = 300
"""Units differ by 1,000 or 10,000; real batches do not differ by this."""
STRAYING = 0.1
"""A variable is pointed out when this share of new samples, beyond what chance gives, is outside its range."""


def about_sample(sample: Sample, table: Table) -> Iterator[Notice]:
    scatter, names = sample.scatter, np.array(sample.names, dtype=object)
    yield from _recoded_wells(sample, table)
    if off := [f"{each.name} ({each.reason})" for each in sample.candidates if each.reason and not each.used]:
        yield note(f"Switched off from the start: {listed(off, 8)}.")
    differs = np.ptp(scatter.means, axis=0) > 1e-12 * np.abs(scatter.means).max(axis=0)
    if leaked := list(names[~scatter.varies & differs]):
        yield warning(f"Left out, being constant inside each class, as a copy of the label would be: {listed(leaked)}.")
    if constant := list(names[~scatter.varies & ~differs]):
        yield note(f"Left out, being constant in the rows used: {listed(constant)}.")
    sizes = dict(zip(sample.classes, scatter.counts, strict=True))
    if single := [name for name, size in sizes.items() if size == 1]:
        yield warning(
            f"There is only one sample of {quoted(single)}. It cannot be both learnt and tested, so it counts as "
            "wrong when held out. Add samples, or merge it with another class."
        )
    if few := [f"'{name}' ({size:.0f})" for name, size in sizes.items() if 1 < size < FEW_SAMPLES]:
        yield note(f"With so few samples, the figures for {listed(few)} are rough.")
    candidates = int(scatter.varies.sum())
    if (most := most_variables(scatter, candidates)) < candidates:
        yield warning(
            f"{counted(len(sample.rows), 'sample')} cannot carry {candidates:,} candidates: some set would fit by "
            f"chance, so a model stops at {counted(most, 'variable')}. Go by the validated accuracy alone."
        )


def about_model(study: Study, sample: Sample, model: Model) -> Iterator[Notice]:
    forced = {find_name(name, sample.names) for name in study.selection.forced}
    for node in model.nodes:
        where = f" at {stage_name(node.path).lower()}" if len(model.nodes) > 1 else ""
        last, selection = node.steps[-1], node.selection
        outside = (last.signs > 0) & node.allowed & node.rule.scatter.varies
        wanted = ~(last.f < last.f_enter) | [selection.criterion == "none" or name in forced for name in sample.names]
        if blocked := np.flatnonzero(outside & wanted & (last.least_tolerance < selection.tolerance)).tolist():
            yield note(
                f"Kept out{where} as nearly a combination of the variables in the model (tolerance below "
                f"{selection.tolerance:g}): {listed(sample.names[variable] for variable in blocked)}."
            )
        if not len(node.rule.variables):
            remedy = "Raise p to enter" if selection.thresholds == "p" else "Lower F to enter"
            remedy = (
                "Use a later step" if len(node.steps) > 1 else f"{remedy}, try logarithms or derive other variables"
            )
            yield warning(f"No variable is in the model{where}, so the priors alone decide. {remedy}.")
        if selection.last_step is not None or selection.subset_size:
            yield note(
                "If the size of the model was picked by its validated accuracy, that figure is a little too kind."
            )
    named = {name for cost in study.classification.costs for name in (cost.truth, cost.answer)}
    if named and (unpriced := [name for name in sample.classes if find_name(name, named) is None]):
        yield note(f"No costs are given for {quoted(unpriced)}, so each such mistake costs 1.")


def strayed_variables(prediction: Prediction, sample: Sample) -> list[int]:
    """Variables that lie outside the training range far more often than new samples do by chance."""
    count, chance = max(1, len(prediction.rows) - prediction.unclassified), 2 / (len(sample.rows) + 1)
    allowed = STRAYING + chance + 3 * np.sqrt(chance / count + chance**2 / 2)
    outside = prediction.outside.sum(axis=0)
    return [int(variable) for variable in np.argsort(-outside) if outside[variable] / count > allowed]


def about_prediction(prediction: Prediction, sample: Sample) -> Iterator[Notice]:
    title, table, total = prediction.title, prediction.table, len(prediction.rows)
    for variable in strayed_variables(prediction, sample)[:5]:
        name, (least, greatest) = sample.names[variable], sample.ranges[variable]
        values = table.numbers(name)[prediction.rows]
        yield warning(
            f"{title}: {name} runs from {figure(np.nanmin(values))} to {figure(np.nanmax(values))}, but from "
            f"{figure(least)} to {figure(greatest)} in training; {int(prediction.outside[:, variable].sum()):,} of "
            f"{counted(total, 'sample')} are outside that range. Check its coding and unit before trusting the classes."
        )
    if prediction.unclassified:
        gaps = prediction.lacking[prediction.classes < 0].sum(axis=0)
        lacked = alternatives(sample.names[at] for at in np.argsort(-gaps, kind="stable") if gaps[at])
        offer = "" if prediction.stand_ins else OFFER
        yield warning(
            f"{title}: {prediction.unclassified:,} of {counted(total, 'sample')} could not be classified for lack "
            f"of {lacked}.{offer}"
        )
    if prediction.stand_ins:
        low, high = (pick(each.accuracy for each in prediction.stand_ins) for pick in (min, max))
        span = percent(low) if percent(low) == percent(high) else f"{percent(low)} to {percent(high)}"
        guessing = low < sample.scatter.counts.max() / len(sample.rows) + 0.05
        yield (warning if guessing else note)(
            f"{title}: {counted(int(np.sum(prediction.stand_in_of >= 0)), 'incomplete sample')} classified by "
            f"{counted(len(prediction.stand_ins), 'model')} on fewer variables, with a validated accuracy of {span}."
            + " The weakest is hardly better than a guess: see each sample's model."
            * bool(guessing)
        )
    if unlike := int(prediction.unlike.sum()):
        text = f"{title}: {unlike:,} of {counted(total, 'sample')} unlike every class, whatever the posteriors say."
        yield warning(text) if unlike > STRAYING * total else note(text)
    if np.any(prediction.truth == -2):
        codes, names = table.labels(sample.class_column)
        strangers = codes[prediction.rows[prediction.truth == -2]]
        yield warning(
            f"{title}: {counted(len(strangers), 'sample')} labelled {quoted(names[k] for k in np.unique(strangers))}, "
            "which the model was not trained on, left out of the test accuracy."
        )


def refuse_other_scales(other: Table, training: Table, sample: Sample, model: Model) -> None:
    """Samples that all lie far beyond the training range, where a unit is unstated, are in another unit."""
    for variable in model.variables.tolist():
        name, (least, greatest) = sample.names[variable], sample.ranges[variable]
        own = other.find(name)
        if own is None or not other.is_numeric(own) or (own in other.units and name in training.units):
            continue
        values = other.numbers(own)
        values = values[values > 0]
        if len(values) < FEW_SAMPLES or least < 0 or (values.min() <= greatest and values.max() >= least):
            continue
        ratio = np.median(values) / max(np.nanmedian(training.numbers(name)), np.finfo(float).tiny)
        if not 1 / OTHER_SCALE < ratio < OTHER_SCALE:
            raise InputError(
                "{name} runs from {low} to {high} in '{other}', but from {least} to {greatest} in training. Is it in "
                "another unit? State its unit in both tables, in the Data view or as in '{name} (ppm)'.",
                name=name,
                low=figure(values.min()),
                high=figure(values.max()),
                other=other.name,
                least=figure(least),
                greatest=figure(greatest),
            )


def _recoded_wells(sample: Sample, table: Table) -> Iterator[Notice]:
    """A column of codes that is shifted in some wells, such as 0/1 where most have 1/2."""
    if sample.group_column is None:
        return
    wells, names = table.labels(sample.group_column)
    for each in sample.candidates:
        if each.used and each.profile.whole and each.profile.distinct <= FEW_VALUES:
            spans = pd.Series(table.numbers(each.name)).groupby(wells).agg(["min", "max"]).drop(-1, errors="ignore")
            common = spans[spans["max"] > spans["min"]].value_counts()
            if len(common) < 2 or 2 * common.iloc[0] < len(spans):
                continue
            low, high = common.index.to_list()[0]
            odd = spans[(spans["max"] - spans["min"] == high - low) & (spans["min"] != low)]
            if len(odd) and np.isin(wells, odd.index).sum() >= 20 * len(odd):
                yield warning(
                    f"{each.name} runs from {odd['min'].iloc[0]:g} to {odd['max'].iloc[0]:g} in "
                    f"{listed(names[well] for well in odd.index)}, but from {low:g} to {high:g} in most others. "
                    "Is it coded differently there? If so, derive a corrected column, or switch it off."
                )
