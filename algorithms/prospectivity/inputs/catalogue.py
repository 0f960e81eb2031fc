"""From files to the parts of a study."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from algorithms.errors import InputError
from algorithms.io import TABLE_ENDINGS
from algorithms.io.gis.rasters import RASTER_ENDINGS, has_raster_header, raster_source, variable_names
from algorithms.io.gis.vectors import layer_names, shapefile_of, vector_source
from algorithms.io.sheets.formats import holds_vectors
from algorithms.io.sidecars import SHAPEFILE_PARTS, is_arcinfo_grid, sidecar
from algorithms.messages import tr
from algorithms.prospectivity.grid.features import read_features
from algorithms.prospectivity.layer_steps import LayerStep
from algorithms.prospectivity.recipes import Features, Layer, Raster, Recipe
from algorithms.sources import Source
from algorithms.tables import TableSource

Origin = Features | Raster
DEEPEST_FOLDER = 6
_SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def is_table(path: Path) -> bool:
    ending = path.suffix.lower()
    if ending not in (*TABLE_ENDINGS, ".tab") or holds_vectors(path):
        return False
    return not (ending == ".dat" and has_raster_header(path)) and not (ending == ".dbf" and shapefile_of(path))


def is_folder_of_layers(path: Path) -> bool:
    return path.is_dir() and not is_arcinfo_grid(path) and path.suffix.lower() != ".gdb"


def features(path: Path | str, **options: Any) -> Features:
    """Points, lines or polygons from a vector file, or points from a table.

    Parameters
    ----------
    path : Path or str
        The file.
    **options
        Fields of `Features`, such as `crs` or `keep`.

    Returns
    -------
    Features
        For deposits, a study area or a layer.
    """
    path = Path(path)
    if is_table(path):
        return Features(table=TableSource.of(path), **options)
    return Features(file=vector_source(path), **options)


def raster(path: Path | str, **options: Any) -> Raster:
    """One band of a raster file.

    Parameters
    ----------
    path : Path or str
        The file.
    **options
        Fields of `Raster`, such as `band` or `nodata`.

    Returns
    -------
    Raster
        For a layer or a study area.
    """
    return Raster(file=raster_source(path), **options)


def origin(path: Path | str, **options: Any) -> Origin:
    """Features or a raster, whichever the file holds."""
    path = Path(path)
    ending = path.suffix.lower()
    if ending == ".gpkg":
        with suppress(InputError):
            if layer_names(vector_source(path)):
                return features(path, **options)
        # With no vector layers it may hold a grid.
        with suppress(InputError):
            return raster(path, **options)
    if is_table(path) or holds_vectors(path) or ending in SHAPEFILE_PARTS or path.parent.suffix.lower() == ".gdb":
        return features(path, **options)
    return raster(path, **options)


def origins_in(path: Path, tables: bool = False) -> list[Origin]:
    """Every raster and vector layer of a file, or of a folder and the folders in it, with its `tables` too."""
    if is_folder_of_layers(path):
        inside = list(_layer_files(path, DEEPEST_FOLDER, tables))
        if not inside:
            raise InputError("The folder '{name}' holds no rasters or vector files. Choose another.", name=path.name)
        return [found for file in inside for found in origins_in(file)]
    found = origin(path)
    if isinstance(found, Raster):
        return [found.edit(variable=name) for name in variable_names(found.file)] or [found]
    names = layer_names(found.file) if found.file else []
    return [found.edit(layer=name) for name in names] if len(names) > 1 else [found]


def _layer_files(folder: Path, depth: int, tables: bool) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__MACOSX")):
            continue
        if is_folder_of_layers(path):
            yield from _layer_files(path, depth - 1, tables) if depth and not path.is_symlink() else ()
        elif (
            _is_raster(path)
            or (holds_vectors(path) and _holds_shapes(path))
            or (tables and path.suffix.lower() in _SHEETS)
        ):
            yield path


def _is_raster(path: Path) -> bool:
    ending = path.suffix.lower()
    return ending in RASTER_ENDINGS or is_arcinfo_grid(path) or (ending in ("", ".dat") and has_raster_header(path))


def _holds_shapes(path: Path) -> bool:
    """A .json may hold anything, and a .tab may only register a raster."""
    if path.suffix.lower() == ".tab":
        return sidecar(path, ".map") is not None
    if path.suffix.lower() == ".json":
        with path.open("rb") as stream:
            return b'"Feature' in stream.read(10_000)
    return True


def layer(source: Path | str | Origin, name: str = "", **recipe: Any) -> Layer:
    """An evidence layer. Features give a distance unless told otherwise.

    Parameters
    ----------
    source : Path | str | Origin
        A file, or what `features` or `raster` gave.
    name : str, optional
        Taken from the file if blank.
    **recipe
        Fields of `Recipe`, such as `kind`, `make` or `steps`.

    Returns
    -------
    Layer
        For `Study(layers=...)`.
    """
    made = source if isinstance(source, Origin) else origin(source)
    stem = Path(made.name).stem
    if isinstance(made, Raster):
        own = made.variable or stem
        if made.band > 1:
            own = tr("{name} band {band}", name=own, band=made.band)
        return Layer(name=name or own, recipe=Recipe(raster=made, **recipe))
    if recipe.get("elements"):
        recipe["make"], number = "surface", recipe.get("component")
        name = name or (tr("Component {number}", number=number) if number else tr("Multi-element anomaly"))
    if "make" not in recipe and (recipe.get("attribute") or recipe.get("kind") == "categorical"):
        vectors = read_features(made)
        recipe["make"] = "polygons" if vectors.dimension == 2 else "surface"
        if recipe.get("attribute") and not vectors.table.is_numeric(recipe["attribute"]):
            recipe["kind"] = "categorical"
    whole, stem = Recipe(features=made, **{"make": "distance", **recipe}), made.layer or stem
    names = {
        "distance": tr("Distance to {stem}", stem=stem),
        "density": tr("Density of {stem}", stem=stem),
        "intersections": tr("Intersections of {stem}", stem=stem),
        "bends": tr("Bends of {stem}", stem=stem),
    }
    return Layer(name=name or names.get(str(whole.make)) or whole.attribute or stem, recipe=whole)


def derived(source: str, name: str, *steps: LayerStep) -> Layer:
    """A layer made from another.

    Parameters
    ----------
    source : str
        The name of the layer that it starts from, which need not be in use.
    name : str
        Its own.
    steps : Filter, Calculate, Contacts or Group
        What is done to it, in order.

    Returns
    -------
    Layer
        For `Study(layers=...)`.
    """
    return Layer(name=name, recipe=Recipe(from_layer=source, steps=steps))


def saved_model(path: Path | str) -> Source:
    """A file that `write_model` wrote.

    Parameters
    ----------
    path : Path or str
        The file.

    Returns
    -------
    Source
        For `Study(saved_model=...)`.
    """
    return Source.of(path)
