"""`footwall discriminant`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from algorithms.discriminant import (
    Classification,
    Derived,
    Prior,
    Selection,
    Shows,
    Stage,
    Study,
    Validation,
    Variables,
    propose_tree,
    save_model,
    with_preset,
)
from algorithms.discriminant.data.candidates import with_classes_by_sheet
from algorithms.discriminant.data.deriving import derived_table
from algorithms.discriminant.data.gas_ratios import PRESETS
from algorithms.discriminant.data.sample import sample_of
from algorithms.discriminant.data.shows import planned
from algorithms.discriminant.rules.costs import read_costs
from algorithms.discriminant.rules.tree import merged
from algorithms.discriminant.study import CRITERIA, RULE_NAMES, TRANSFORMS
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.names import find_name
from algorithms.phrases import suggestion
from algorithms.tables import TableSource, load_table
from algorithms.tables.new_rows import prepared_like
from desktop_app.commands.analysis import analysis_command, assignment, flag
from desktop_app.commands.table_flags import TableReader, with_table_flags

Texts = list[str] | None
File = Path | None


def _option(metavar: str, words: str) -> Any:
    return typer.Option(None, metavar=metavar, help=words)


@partial(analysis_command, write_model=save_model)
@with_table_flags
def discriminant(
    read_table: TableReader,
    table: Annotated[Path, typer.Argument(metavar="TABLE", help=tr("The labelled samples."))],
    class_column: str = typer.Option(..., "--class", metavar="COL", help=tr("The column of known classes.")),
    classical: bool = flag(Study, "classical", "--classical"),
    exclude: Texts = _option("COL", tr("Leave a column out.")),
    include: Texts = _option("COL", tr("Use a column that would start switched off.")),
    force: Texts = _option("COL", tr("Force a variable into the model.")),
    derive: Texts = _option("NAME=FORMULA", tr("Derive a variable, in new samples too.")),
    ratios: Texts = _option("|".join(PRESETS), tr("Add a set of gas ratios.")),
    gas_floor: float | None = _option("C1", tr("Leave gas ratios blank where methane is below this.")),
    samples: str = flag(Shows, "use", metavar="auto|shows|rows"),
    contrast: float = flag(Shows, "contrast"),
    transform: str = flag(Variables, "transform", metavar="|".join(TRANSFORMS)),
    log: Texts = _option("COL", tr("Take the logarithm of one variable.")),
    criterion: str = flag(Selection, "criterion", metavar="|".join(CRITERIA)),
    f_enter: float = flag(Selection, "f_enter", metavar="F"),
    f_remove: float | None = flag(Selection, "f_remove", metavar="F"),
    p_enter: float | None = _option("P", tr("Use p-values instead of F: enter at or below this (0.05).")),
    p_remove: float | None = _option("P", tr("Use p-values instead of F: remove above this (0.10).")),
    tolerance: float = flag(Selection, "tolerance"),
    screen: bool = flag(Selection, "screen", "--screen"),
    best_subset: int | None = flag(Selection, "subset_size", metavar="SIZE"),
    rule: str = flag(Classification, "rule", metavar="|".join(RULE_NAMES)),
    priors: str = flag(Classification, "priors", metavar="equal|size"),
    prior: Texts = _option("CLASS=WEIGHT", tr("Type a prior; give one for each class.")),
    costs: File = _option("TABLE", tr("A cost matrix: true classes down, answers across.")),
    merge: Texts = _option("CLASS,CLASS", tr("Merge classes, to be told apart at a later stage.")),
    staged: bool = typer.Option(False, "--staged", help=tr("Use the stages that Footwall proposes.")),
    validate_by: str | None = flag(Validation, "column", metavar="COL"),
    folds: int | None = flag(Validation, "folds"),
    predict: File = _option("TABLE", tr("Samples to classify.")),
    test: File = _option("TABLE", tr("Labelled samples to score the model on.")),
    fill_gaps: bool = flag(Study, "fill_gaps", "--fill-gaps"),
) -> Study:
    source = read_table(table)
    if class_column.lower() == "sheet":
        source = with_classes_by_sheet(source)
    chosen: dict[str, Any] = {"criterion": criterion, "rule": rule, "priors": "typed" if prior else priors}
    variables = Variables().edit(transform=transform)
    for text in derive or ():
        name, formula = assignment(text, "--derive")
        variables = variables.edit(derived=(*variables.derived, Derived(name=name, formula=formula)))
    for preset in ratios or ():
        if preset not in PRESETS:
            raise InputError(
                "There are no ratios called '{preset}'. {remedy}", preset=preset, remedy=suggestion(preset, PRESETS)
            )
        variables = with_preset(variables, preset, load_table(source))
    variables = variables if gas_floor is None else variables.edit(gas_floor=gas_floor)
    shows = Shows(use=samples, contrast=contrast)
    plan = planned(
        Study(table=source, class_column=class_column, classical=classical, variables=variables, shows=shows)
    )
    known, raw = derived_table(plan.table, plan.variables), load_table(source)
    off = tuple(raw.find(name) or known.column(name) for name in exclude or ())
    on, forced, logged = (tuple(map(known.column, names or ())) for names in (include, force, log))
    for name in on + forced + logged:
        known.numbers(name)
    p_values = {name: value for name, value in (("p_enter", p_enter), ("p_remove", p_remove)) if value is not None}
    if p_enter is not None and p_remove is None:
        p_values["p_remove"] = max(p_enter, Selection().p_remove)
    selection = Selection(
        criterion=chosen["criterion"],
        f_enter=f_enter,
        f_remove=f_remove,
        tolerance=tolerance,
        screen=screen,
        forced=forced,
        subset_size=best_subset,
    )
    study = Study(
        table=source,
        class_column=known.column(class_column),
        variables=variables.edit(on=on, off=off, transforms=tuple((name, "log") for name in logged)),
        selection=selection.edit(thresholds="p", **p_values) if p_values else selection,
        classification=Classification(
            rule=chosen["rule"], priors=chosen["priors"], typed_priors=tuple(map(_prior, prior or ()))
        ),
        validation=Validation(column=validate_by and known.column(validate_by), folds=folds),
        new_table=_beside(source, predict),
        test_table=_beside(source, test),
        fill_gaps=fill_gaps,
        classical=classical,
        shows=shows,
    )
    if costs:
        study = study.edit_at("classification.costs", read_costs(load_table(TableSource.of(costs)), _classes(study)))
    if staged or merge:
        tree = propose_tree(study) if staged else Stage(classes=_classes(study))
        for text in merge or ():
            tree = merged(tree, _class_list(text, tree.members))
        study = study.edit_at("staging.tree", tree)
    return study


def _classes(study: Study) -> tuple[str, ...]:
    return sample_of(study).classes


def _prior(text: str) -> Prior:
    name, sign, weight = text.rpartition("=")
    if not sign:
        raise InputError("--prior needs CLASS=WEIGHT, not '{text}'.", text=text)
    return Prior(name=name, weight=1).edit(weight=weight)


def _class_list(text: str, classes: tuple[str, ...]) -> list[str]:
    """Split at commas, except those inside a class's own name."""
    names: list[str] = []
    for piece in text.split(","):
        joined = f"{names[-1]},{piece}" if names else piece
        if names and (find_name(joined, classes) or not find_name(names[-1], classes)):
            names[-1] = joined
        else:
            names.append(piece)
    return names


def _beside(training: TableSource, path: Path | None) -> TableSource | None:
    if path is None:
        return None
    return prepared_like(training, TableSource.of(path, below_detection=training.options.below_detection))
