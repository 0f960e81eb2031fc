"""`footwall prospectivity`."""

import itertools
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.phrases import alternatives, in_quotes, quoted, suggestion
from algorithms.prospectivity import (
    Calculate,
    Fuzzy,
    Ground,
    Membership,
    Model,
    Pattern,
    Study,
    Targeting,
    Validation,
    derived,
    layer,
    saved_model,
    write_model,
)
from algorithms.prospectivity.evidence.steps import named_in
from algorithms.prospectivity.inputs.catalogue import is_folder_of_layers, is_table, origin
from algorithms.prospectivity.inputs.offers import offers_of
from algorithms.prospectivity.inputs.uses import with_folder, without_giveaways
from algorithms.prospectivity.layer_steps import step_named
from algorithms.prospectivity.recipes import Features, Layer, Raster, Recipe
from desktop_app.commands.analysis import (
    analysis_command,
    assignment,
    flag,
)
from desktop_app.commands.table_flags import TableReader, with_table_flags
from desktop_app.project import open_project

OPTIONS = tr("Options may follow a file, as in 'faults.shp::make=density::radius=5000'.")


def file_flag(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text)


@partial(analysis_command, write_model=write_model)
@with_table_flags
def prospectivity(
    context: typer.Context,
    read_table: TableReader,
    deposits: Annotated[
        str | None,
        file_flag(
            tr("Known deposits: points, or a table, to which the table flags apply. Without them, a fuzzy overlay.")
        ),
    ] = None,
    evidence: Annotated[
        list[str] | None,
        file_flag(tr("A raster of ordered values, features to measure the distance to, or a folder.") + " " + OPTIONS),
    ] = None,
    categorical: Annotated[
        list[str] | None, file_flag(tr("A raster of classes, or polygons (FILE::attribute=COL)."))
    ] = None,
    derive: Annotated[
        list[str] | None, typer.Option(metavar="NAME=FORMULA", help=tr("A layer calculated from others."))
    ] = None,
    fuzzy: bool = typer.Option(False, "--fuzzy", help=tr("Combine the layers by fuzzy overlay even with deposits.")),
    saved: Annotated[Path | None, typer.Option("--model", metavar="FILE", help=tr("Apply this saved model."))] = None,
    area: Annotated[str | None, file_flag(tr("The study area: polygons or a raster."))] = None,
    cell: float | None = flag(Ground, "cell", metavar="METRES"),
    one_per_cell: bool = flag(Ground, "one_per_cell", "--one-per-cell"),
    x: str = flag(Features, "x", metavar="COL"),
    y: str = flag(Features, "y", metavar="COL"),
    deposits_crs: str = flag(Features, "crs", metavar="CRS"),
    training: str = flag(Model, "training", metavar="background|sites"),
    non_deposits: Annotated[
        str | None, file_flag(tr("Barren sites to train against; implies --training sites."))
    ] = None,
    buffer: float | None = flag(Model, "buffer", metavar="METRES"),
    kernel: str | None = flag(Model, "kernel", metavar="blend|rbf|linear|polynomial"),
    c: float | None = flag(Model, "c", "--c"),
    width: float | None = flag(Model, "width"),
    binary: bool = flag(Model, "binary", "--binary"),
    block: float | None = flag(Validation, "block", metavar="METRES"),
    repeats: int | None = flag(Validation, "repeats"),
    compare: bool = flag(Validation, "compare", "--compare"),
    also_map: str | None = flag(Validation, "mapped", metavar="svm|random_forest|logistic"),
    test_deposits: Annotated[str | None, file_flag(tr("Separate deposits, which only test the map."))] = None,
    size: str = flag(Model, "size", metavar="COL"),
    pin: Annotated[Path | None, typer.Option(metavar="PROJECT", help=tr("Compare with this saved run."))] = None,
    seed: int = typer.Option(0, help=tr("Decides the background cells and the folds.")),
    top: float = flag(Targeting, "top", metavar="PERCENT"),
    most: int = typer.Option(
        Targeting().most, "--targets", metavar="N", min=0, help=tr("How many targets to list; 0 for all.")
    ),
    away: float = flag(Targeting, "away", metavar="METRES"),
    out_crs: str = flag(Targeting, "crs", metavar="CRS"),
    tenements: Annotated[str | None, file_flag(tr("Keep targets within these polygons, and rank them."))] = None,
    rank: Annotated[str | None, file_flag(tr("Rank these polygons by their scores."))] = None,
) -> Study:
    model = Model(
        training="sites" if non_deposits else training,
        non_deposits=_features(non_deposits, "--non-deposits") if non_deposits else None,
        buffer=buffer,
        kernel=kernel,
        c=c,
        width=width,
        binary=binary,
        size=size,
        seed=seed,
    )
    study = Study(
        deposits=_deposits(deposits, read_table, x=x, y=y, crs=deposits_crs) if deposits else None,
        pinned=_pinned(pin) if pin else None,
        fuzzy=Fuzzy(always=fuzzy),
        saved_model=saved_model(saved) if saved else None,
        ground=Ground(area=_origin(area) if area else None, cell=cell, one_per_cell=one_per_cell),
        model=model,
        validation=Validation(
            block=block,
            repeats=repeats,
            compare=compare,
            mapped=also_map,
            deposits=_features(test_deposits, "--test-deposits") if test_deposits else None,
            seed=seed,
        ),
        targets=Targeting(
            top=top,
            most=most or None,
            away=away,
            crs=out_crs,
            tenements=_features(tenements, "--tenements") if tenements else None,
            parcels=_features(rank, "--rank") if rank else None,
        ),
    )
    for text in _in_order(evidence or [], categorical or [], list(context.params)):
        is_categorical = text in (categorical or ())
        if is_folder_of_layers(Path(text)):
            study = with_folder(study, Path(text), "categorical" if is_categorical else "continuous")
        else:
            study = study.with_layers(_layer(text, is_categorical))
    for name, formula in (assignment(text, "--derive") for text in derive or ()):
        names = [each.name for each in study.layers]
        if not (named := named_in(formula, names)):
            raise InputError(
                "The formula '{formula}' names no layer. The layers are {names}.", formula=formula, names=quoted(names)
            )
        study = study.with_layers(derived(named[0], name, Calculate(formula=formula)))
    return without_giveaways(study)


def _pinned(project: Path) -> Study:
    study = open_project(project).get("prospectivity")
    if not isinstance(study, Study):
        raise InputError("'{name}' holds no prospectivity study. Choose another project.", name=project.name)
    return study.edit(pinned=None)


def _deposits(deposits: str, read_table: TableReader, **placing: str) -> Features:
    path, options = _split(deposits)
    placing = {**placing, **options}
    known = (
        Features(table=read_table(path), **placing)
        if is_table(path)
        else _features(deposits, "--deposits").edit(**placing)
    )
    if known.file:
        prepared = read_table(known.file.path, known.layer or None)
        known = known.edit(steps=prepared.steps, encoding=prepared.options.encoding or known.encoding)
    return known


def _in_order(evidence: list[str], categorical: list[str], flags: list[str]) -> list[str]:
    """`flags` are in the order typed, which tells which layer is first. A file under both flags is one layer."""
    given = {"evidence": evidence, "categorical": categorical}
    classes = {_identity(text): text for text in categorical}
    ordered = itertools.chain.from_iterable(given[name] for name in flags if name in given)
    return list(dict.fromkeys(classes.get(_identity(text), text) for text in ordered))


def _identity(text: str) -> tuple[Path, str]:
    name, _, options = text.partition("::")
    return Path(name).resolve(), options


def _layer(text: str, categorical: bool) -> Layer:
    path, options = _split(text)
    name, own = options.pop("name", ""), {key: options.pop(key) for key in ("independent", "use") if key in options}
    steps = [step_named(*option[5:].split(":")) for option in text.split("::") if option.startswith("step=")]
    options.pop("step", None)
    recipe, pattern, membership = (
        {key: _listed(key, options.pop(key)) for key in model.model_fields if key in options}
        for model in (Recipe, Pattern, Membership)
    )
    source = origin(path)
    if unknown := options.keys() - type(source).model_fields.keys():
        choices = {
            *type(source).model_fields,
            *Recipe.model_fields,
            *Pattern.model_fields,
            *Membership.model_fields,
            "name",
            "independent",
            "use",
            "step",
        }
        choices -= {"file", "table", "steps", "from_layer", "raster", "features"}
        raise InputError(
            "'{name}' takes no option '{min}'. {remedy}",
            name=path.name,
            min=min(unknown),
            remedy=suggestion(min(unknown), sorted(choices)),
        )
    source = source.edit(**options)
    if isinstance(source, Features) and not recipe.keys() & {"make", "attribute", "elements"}:
        recipe["attribute"] = _only_attribute(source, categorical)
    made = layer(source, name, **{"kind": "categorical" if categorical else "continuous", "steps": steps, **recipe})
    return made.edit(pattern=Pattern(**pattern), membership=Membership(**membership), **own)


def _listed(key: str, text: str) -> Any:
    return tuple(map(str.strip, text.split(";"))) if key in ("elements", "favoured") else text


def _only_attribute(source: Features, categorical: bool) -> str:
    """A table of samples, or a map of classes, means its values; with several columns the user must say which."""
    offer = offers_of(source)[0]
    likely = offer.classes if categorical else offer.measurements if source.table else ()
    if len(likely) > 1:
        raise InputError(
            "Say which column of '{name}' to map: add ::attribute=COL to its name, choosing from {likely}. Or add "
            "::make=distance or ::make=density.",
            name=source.name,
            likely=alternatives(map(in_quotes, likely), 10),
        )
    return likely[0] if likely else ""


def _split(text: str) -> tuple[Path, dict[str, str]]:
    name, *options = text.split("::")
    if wrong := [option for option in options if "=" not in option]:
        raise InputError("'{wrong}' needs the form NAME=VALUE. {options}", wrong=wrong[0], options=OPTIONS)
    return Path(name), {key.strip(): value.strip() for key, _, value in (option.partition("=") for option in options)}


def _origin(text: str) -> Features | Raster:
    path, options = _split(text)
    return origin(path, **options)


def _features(text: str, flag_name: str) -> Features:
    found = _origin(text)
    if not isinstance(found, Features):
        raise InputError(
            "{flag_name} needs a vector file or a table, and '{name}' is a raster.",
            flag_name=flag_name,
            name=found.name,
        )
    return found
