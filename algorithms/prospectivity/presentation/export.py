"""Writing a result's maps and tables."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.io.atomic import replacing
from algorithms.io.gis.crs import moved
from algorithms.io.gis.writing import write_geotiff, write_polygons, write_waypoints
from algorithms.io.table_writing import write_table
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.presentation.maps import maps_of
from algorithms.prospectivity.result import Result
from algorithms.prospectivity.scored import ScoredMap
from algorithms.prospectivity.scoring.saved_model import model_as_text
from algorithms.sources import refuse_overwriting


def write_map(result: ScoredMap, key: str, path: Path | str, progress: Progress = silent) -> None:
    """One of `maps_of(result)` as a GeoTIFF. Classes are named in the band's description.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    key : str
        Which map.
    path : Path
        The file; its ending gives the format.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.
    """
    refuse_overwriting(Path(path), [result.study])
    grid, chosen = result.grid, maps_of(result)[key]
    codes = chosen.codes or range(len(chosen.classes))
    legend = "; ".join(f"{code:.12g} = {name}" for code, name in zip(codes, chosen.classes, strict=True))
    description = ". ".join(filter(None, (chosen.title, legend or str(chosen.meaning))))

    def rows_of(rows: slice) -> Array:
        values = chosen.read(rows, slice(0, grid.width))
        return np.append(codes, np.nan)[np.fmin(values, len(codes)).astype(int)] if chosen.codes else values

    write_geotiff(
        Path(path),
        rows_of=rows_of,
        shape=grid.shape,
        transform=grid.transform,
        crs=grid.crs,
        description=description,
        progress=progress,
    )


def write_targets(result: ScoredMap, path: Path | str, progress: Progress = silent) -> None:
    """Write the targets: as polygons in a .gpkg, waypoints in a .kml or .gpx, or a table in a .csv or .xlsx.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    path : Path
        The file; its ending gives the format.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.
    """
    path, table, crs = Path(path), result.target_list.table, result.target_list.crs
    refuse_overwriting(path, [result.study])
    if path.suffix.lower() == ".gpkg":
        fields = ["_".join(re.findall(r"\w+", name.lower().replace("²", "2"))) for name in table.columns]
        outlines = shapely.transform(
            result.targets.outlines(result.grid, table.index.to_numpy(), progress),
            lambda points: moved(points, result.grid.crs, crs),
        )
        write_polygons(path, "targets", outlines, table.set_axis(fields, axis=1), crs)
    elif path.suffix.lower() in (".kml", ".gpx"):
        if not crs:
            raise InputError("KML and GPX need longitudes and latitudes. State the first layer's coordinate system.")
        names = [name or f"T{rank}" for name, rank in zip(table["Name"], table["Rank"], strict=True)]
        about = [". ".join(filter(None, row)) for row in table[["Why", "Status", "Note"]].itertuples(index=False)]
        write_waypoints(path, table[["Longitude", "Latitude"]].to_numpy(), names, about)
    else:
        write_table(table, path, progress)


def write_results(result: ScoredMap, folder: Path, progress: Progress = silent) -> None:
    """Write the maps, targets and tables of a result.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    folder : Path
        Where the files go.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.
    """
    keys = [key for key in maps_of(result) if key != "folds" and not key.startswith("layer:")]
    steps = len(keys) + 1
    for done, key in enumerate(keys):
        write_map(result, key, folder / f"{key}.tif", part(progress, done / steps, (done + 1) / steps))
    write_targets(result, folder / "targets.gpkg", part(progress, 1 - 1 / steps, 1))
    for ending in (".kml", ".gpx") if result.grid.crs else ():
        write_targets(result, folder / f"targets{ending}")
    tables = {
        "targets": result.target_list.table,
        **({"deposit_status": result.deposits.table} if result.deposits else {}),
        **({"polygons": result.parcels.table} if result.parcels else {}),
        **(_trained_tables(result) if isinstance(result, Result) else {}),
    }
    for name, table in tables.items():
        refuse_overwriting(folder / f"{name}.csv", [result.study])
        write_table(table, folder / f"{name}.csv")


def _trained_tables(result: Result) -> dict[str, pd.DataFrame]:
    weights = [
        result.weights_table(at)
        .rename(columns={"Up to": "Class", "From": "Class"})
        .assign(Layer=layer.name, Pattern=each.direction)
        for at, (layer, each) in enumerate(zip(result.stack.layers, result.weights.layers, strict=True))
    ]
    return {
        "test": result.test_table(),
        "deposit_scores": result.deposit_table(),
        "layers": result.layer_table(),
        "weights": pd.concat(weights).set_index(["Layer", "Pattern"]).reset_index(),
    }


def write_model(result: ScoredMap, path: Path | str, progress: Progress = silent) -> None:
    """Save the trained model as JSON, for `Study(saved_model=...)` on other ground.

    Parameters
    ----------
    result : Result
        What `analyse` gave for a study with deposits.
    path : Path
        The file. It holds no places.
    progress : Progress, optional
        Not called; the file is small.
    """
    if not isinstance(result, Result):
        raise InputError("No model was trained, so there is none to save. Train one on known deposits.")
    refuse_overwriting(Path(path), [result.study])
    with replacing(Path(path)) as scratch:
        scratch.write_text(model_as_text(result.stack, result.posterior), encoding="utf-8")
