"""What a reader should know before trusting a model or its predictions."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.rules.fitted import FittedModel
from algorithms.discriminant.rules.model import StagedRule
from algorithms.discriminant.rules.tree import stage_code
from algorithms.discriminant.selection.stepwise import most_variables
from algorithms.discriminant.study import Study
from algorithms.discriminant.validation.prediction import Prediction
from algorithms.errors import InputError
from algorithms.messages import Message, message, plural, sentences
from algorithms.names import find_name
from algorithms.notices import Notice, note, warning
from algorithms.phrases import alternatives, figure, listed, quoted
from algorithms.tables import Table
from algorithms.tables.roles import FEW_VALUES

FEW_SAMPLES = 5
OTHER_SCALE = 300
"""Units differ by 1,000 or 10,000; real batches do not differ by this."""
MOST_STRAYED = 5
STRAYING = 0.1
"""A variable is pointed out when this share of new samples, beyond what chance gives, is outside its range."""


def about_sample(sample: Sample, table: Table) -> Iterator[Notice]:
    scatter, names = sample.scatter, np.array(sample.names, dtype=object)
    if table.found.get("shows"):
        text = plural(
            "Each show is one sample: {count} was picked, and {tested:,} tested. Every other depth is no show, tested "
            "or not.",
            "Each show is one sample: {count:,} were picked, and {tested:,} of them tested. Every other depth is no "
            "show, tested or not.",
            len(table),
            tested=len(sample.rows),
        )
        yield note(text)
    yield from _recoded_wells(sample, table)
    if off := [f"{each.name} ({each.reason})" for each in sample.candidates if each.reason and not each.used]:
        yield note("Switched off from the start: {off}.", off=listed(off, 8))
    differs = np.ptp(scatter.means, axis=0) > 1e-12 * np.abs(scatter.means).max(axis=0)
    if leaked := list(names[~scatter.varies & differs]):
        yield warning(
            "Left out, being constant inside each class, as a copy of the label would be: {leaked}.",
            leaked=listed(leaked),
        )
    if constant := list(names[~scatter.varies & ~differs]):
        yield note("Left out, being constant in the rows used: {constant}.", constant=listed(constant))
    sizes = dict(zip(sample.classes, scatter.counts, strict=True))
    if single := [name for name, size in sizes.items() if size == 1]:
        yield warning(
            "There is only one sample of {single}. It cannot be both learnt and tested, so it counts as wrong when "
            "held out. Add samples, or merge it with another class.",
            single=quoted(single),
        )
    if few := [f"'{name}' ({size:.0f})" for name, size in sizes.items() if 1 < size < FEW_SAMPLES]:
        yield note("With so few samples, the figures for {few} are rough.", few=listed(few))
    candidates = int(scatter.varies.sum())
    if (most := most_variables(scatter, candidates)) < candidates:
        yield warning(
            "{samples} cannot carry {candidates:,} candidates: some set would fit by chance, so a model stops at "
            "{variables}. Go by the validated accuracy alone.",
            samples=plural("{count} sample", "{count:,} samples", len(sample.rows)),
            candidates=candidates,
            variables=plural("{count} variable", "{count:,} variables", most),
        )


def about_model(study: Study, sample: Sample, model: StagedRule) -> Iterator[Notice]:
    forced = {find_name(name, sample.names) for name in study.selection.forced}
    for node in model.nodes:
        stage = stage_code(node.path) if len(model.nodes) > 1 else ""
        last, selection = node.steps[-1], node.selection
        outside = (last.signs > 0) & node.allowed & node.rule.scatter.varies
        wanted = ~(last.f < last.f_enter) | [selection.criterion == "none" or name in forced for name in sample.names]
        if blocked := np.flatnonzero(outside & wanted & (last.least_tolerance < selection.tolerance)).tolist():
            names = listed(sample.names[variable] for variable in blocked)
            text = message(
                "Kept out as nearly a combination of the variables in the model (tolerance below {tolerance:g}): "
                "{names}.",
                tolerance=selection.tolerance,
                names=names,
            )
            yield note(_at_stage(text, stage))
        if not len(node.rule.variables):
            remedy = message("Lower F to enter, try logarithms or derive other variables.")
            if len(node.steps) > 1:
                remedy = message("Use a later step.")
            elif selection.thresholds == "p":
                remedy = message("Raise p to enter, try logarithms or derive other variables.")
            fault = message("No variable is in the model, so the priors alone decide.")
            yield warning(_at_stage(sentences(fault, remedy), stage))
        if selection.last_step is not None or selection.subset_size:
            yield note(
                "If the size of the model was picked by its validated accuracy, that figure is a little too kind."
            )
    named = {name for cost in study.classification.costs for name in (cost.truth, cost.answer)}
    if named and (unpriced := [name for name in sample.classes if find_name(name, named) is None]):
        yield note("No costs are given for {unpriced}, so each such mistake costs 1.", unpriced=quoted(unpriced))


def strayed_variables(prediction: Prediction) -> list[int]:
    """Variables that lie outside the training range far more often than new samples do by chance."""
    count, chance = max(1, len(prediction.rows) - prediction.unclassified), 2 / (prediction.model.samples + 1)
    allowed = STRAYING + chance + 3 * np.sqrt(chance / count + chance**2 / 2)
    outside = prediction.outside.sum(axis=0)
    return [int(variable) for variable in np.argsort(-outside) if outside[variable] / count > allowed]


def _at_stage(text: Message, stage: str) -> Message:
    return message("Stage {code}: {text}", code=stage, text=text) if stage else text


def about_prediction(prediction: Prediction) -> Iterator[Notice]:
    """For the list of all notices, where each must say which samples it means."""
    for notice in prediction_cautions(prediction, offer_filling=True):
        yield Notice(message("{samples}: {text}", samples=prediction.title, text=notice.message), notice.level)


def prediction_cautions(prediction: Prediction, *, offer_filling: bool = False) -> Iterator[Notice]:
    table, total = prediction.table, len(prediction.rows)
    for variable in strayed_variables(prediction)[:MOST_STRAYED]:
        name, (least, greatest) = prediction.model.names[variable], prediction.model.ranges[variable]
        values = table.numbers(name)[prediction.rows]
        yield warning(
            plural(
                "{name} runs from {low} to {high}, but from {least} to {greatest} in training; {outside:,} of {count} "
                "sample is outside that range. Check its coding and unit before trusting the classes.",
                "{name} runs from {low} to {high}, but from {least} to {greatest} in training; {outside:,} of "
                "{count:,} samples are outside that range. Check its coding and unit before trusting the classes.",
                total,
                name=name,
                low=figure(np.nanmin(values)),
                high=figure(np.nanmax(values)),
                least=figure(least),
                greatest=figure(greatest),
                outside=int(prediction.outside[:, variable].sum()),
            )
        )
    if prediction.unclassified:
        gaps = prediction.lacking[prediction.classes < 0].sum(axis=0)
        lacked = alternatives(prediction.model.names[at] for at in np.argsort(-gaps, kind="stable") if gaps[at])
        fault = plural(
            "{left:,} of {count} sample could not be classified for lack of {names}.",
            "{left:,} of {count:,} samples could not be classified for lack of {names}.",
            total,
            left=prediction.unclassified,
            names=lacked,
        )
        offer = message("'Classify incomplete samples' (--fill-gaps) uses what they do have.")
        yield warning(sentences(fault, offer if offer_filling and not prediction.model.takes_gaps else None))
    if partial := int(np.count_nonzero(prediction.lacking.any(axis=1) & (prediction.classes >= 0))):
        gaps = prediction.lacking[prediction.classes >= 0].sum(axis=0)
        text = plural(
            "{partial:,} of {count} sample, lacking {names}, classified by the other variables. Expect fewer of those "
            "to be right.",
            "{partial:,} of {count:,} samples, lacking {names}, classified by the other variables. Expect fewer of "
            "those to be right.",
            total,
            partial=partial,
            names=alternatives(prediction.model.names[at] for at in np.argsort(-gaps, kind="stable") if gaps[at]),
        )
        yield warning(text) if gaps.max() > total / 2 else note(text)
    if unlike := int(prediction.unlike.sum()):
        text = plural(
            "{unlike:,} of {count} sample unlike every class, whatever the posteriors say.",
            "{unlike:,} of {count:,} samples unlike every class, whatever the posteriors say.",
            total,
            unlike=unlike,
        )
        yield warning(text) if unlike > STRAYING * total else note(text)
    if np.any(prediction.truth == -2):
        codes, names = table.labels(prediction.model.class_column)
        strangers = codes[prediction.rows[prediction.truth == -2]]
        yield warning(
            plural(
                "{count} sample labelled {labels}, which the model was not trained on, left out of the test accuracy.",
                "{count:,} samples labelled {labels}, which the model was not trained on, left out of the test "
                "accuracy.",
                len(strangers),
                labels=quoted(names[k] for k in np.unique(strangers)),
            )
        )


def refuse_other_scales(other: Table, units: Mapping[str, str], model: FittedModel) -> None:
    """Samples that all lie far beyond the training range, where a unit is unstated, are in another unit."""
    for variable in model.rule.variables.tolist():
        name, (least, greatest) = model.names[variable], model.ranges[variable]
        own = other.find(name)
        if own is None or not other.is_numeric(own) or (own in other.units and name in units):
            continue
        values = other.numbers(own)
        values = values[values > 0]
        if len(values) < FEW_SAMPLES or least < 0 or (values.min() <= greatest and values.max() >= least):
            continue
        ratio = np.median(values) / max(model.medians[variable], np.finfo(float).tiny)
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
                    "{name} runs from {iloc:g} to {other_iloc:g} in {names}, but from {low:g} to {high:g} in most "
                    "others. Is it coded differently there? If so, derive a corrected column, or switch it off.",
                    name=each.name,
                    iloc=odd["min"].iloc[0],
                    other_iloc=odd["max"].iloc[0],
                    names=listed(names[well] for well in odd.index),
                    low=low,
                    high=high,
                )
