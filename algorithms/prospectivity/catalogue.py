"""From files to the parts of a study."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from algorithms.errors import InputError
from algorithms.io import TABLE_ENDINGS
from algorithms.io.gis.rasters import RASTER_ENDINGS, is_arcinfo_grid, raster_source
from algorithms.io.gis.vectors import SHAPEFILE_PARTS, VECTOR_ENDINGS, layer_names, vector_source
from algorithms.prospectivity.features import read_features
from algorithms.prospectivity.study import Features, Layer, Raster, Recipe
from algorithms.tables import TableSource

Origin = Features | Raster


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_ENDINGS


def features(path: Path | str, **options: Any) -> Features:
    """Features from a vector file or a table; `options` are the fields of `Features`."""
    path = Path(path)
    if is_table(path):
        return Features(table=TableSource.of(path), **options)
    return Features(file=vector_source(path), **options)


def raster(path: Path | str, **options: Any) -> Raster:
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
    if is_table(path) or ending in VECTOR_ENDINGS + SHAPEFILE_PARTS:
        return features(path, **options)
    return raster(path, **options)


def origins_in(path: Path) -> list[Origin]:
    """Every raster and vector layer of a file or a folder."""
    if path.is_dir() and not is_arcinfo_grid(path):
        known = RASTER_ENDINGS + VECTOR_ENDINGS
        inside = [file for file in sorted(path.iterdir()) if is_arcinfo_grid(file) or file.suffix.lower() in known]
        if not inside:
            raise InputError(f"The folder '{path.name}' holds no rasters or vector files. Choose another.")
        return [found for file in inside for found in origins_in(file)]
    found = origin(path)
    names = layer_names(found.file) if isinstance(found, Features) and found.file else []
    return [found.edit(layer=name) for name in names] if len(names) > 1 else [found]


def layer(source: Path | str | Origin, name: str = "", **recipe: Any) -> Layer:
    """An evidence layer; `recipe` holds the fields of `Recipe`. Features give a distance unless told otherwise."""
    made = source if isinstance(source, Origin) else origin(source)
    stem = Path(made.name).stem
    if isinstance(made, Raster):
        band = f" band {made.band}" if made.band > 1 else ""
        return Layer(name=name or stem + band, recipe=Recipe(raster=made, **recipe))
    if "make" not in recipe and (recipe.get("attribute") or recipe.get("kind") == "categorical"):
        vectors = read_features(made)
        recipe["make"] = "polygons" if vectors.dimension == 2 else "surface"
        if recipe.get("attribute") and not vectors.table.is_numeric(recipe["attribute"]):
            recipe["kind"] = "categorical"
    whole, stem = Recipe(features=made, **{"make": "distance", **recipe}), made.layer or stem
    names = {"distance": f"Distance to {stem}", "density": f"Density of {stem}"}
    return Layer(name=name or names.get(str(whole.make)) or whole.attribute or stem, recipe=whole)
