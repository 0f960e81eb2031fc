"""Writing a result's maps and tables."""

from pathlib import Path

import numpy as np
import pandas as pd

from algorithms.arrays import Array
from algorithms.io.gis.writing import write_geotiff, write_polygons
from algorithms.io.table_writing import write_table
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.presentation.maps import maps_of
from algorithms.prospectivity.result import Result
from algorithms.sources import refuse_overwriting

WRITTEN_MAPS = ("posterior", "percentile", "uncertainty", "unfamiliar", "wofe_posterior", "wofe_deviation")
_FIELD_NAMES = ("rank", "best_score", "mean_score", "area_km2", "deposits", "nearest_km", "uncertainty", "x", "y")


def write_map(result: Result, key: str, path: Path | str, progress: Progress = silent) -> None:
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


def write_targets(result: Result, path: Path | str, progress: Progress = silent) -> None:
    """Write the targets: as polygons in a .gpkg, or as a table in a .csv or .xlsx.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    path : Path
        The file; its ending gives the format.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.
    """
    path, targets = Path(path), result.targets
    refuse_overwriting(path, [result.study])
    if path.suffix.lower() == ".gpkg":
        attributes = targets.table.set_axis(list(_FIELD_NAMES), axis=1)
        write_polygons(path, "targets", targets.outlines(result.grid, progress), attributes, result.grid.crs)
    else:
        write_table(targets.table, path, progress)


def write_results(result: Result, folder: Path, progress: Progress = silent) -> None:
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
    steps = len(WRITTEN_MAPS) + 1
    for done, key in enumerate(WRITTEN_MAPS):
        write_map(result, key, folder / f"{key}.tif", part(progress, done / steps, (done + 1) / steps))
    write_targets(result, folder / "targets.gpkg", part(progress, 1 - 1 / steps, 1))
    weights = [
        result.weights_table(at)
        .rename(columns={"Up to": "Class", "From": "Class"})
        .assign(Layer=layer.name, Pattern=each.direction)
        for at, (layer, each) in enumerate(zip(result.stack.layers, result.weights.layers, strict=True))
    ]
    tables = {
        "targets": result.targets.table,
        "deposit_status": result.deposits.table,
        "test": result.test_table(),
        "layers": result.layer_table(),
        "weights": pd.concat(weights).set_index(["Layer", "Pattern"]).reset_index(),
        **({"polygons": result.parcels.table} if result.parcels else {}),
    }
    for name, table in tables.items():
        refuse_overwriting(folder / f"{name}.csv", [result.study])
        write_table(table, folder / f"{name}.csv")
