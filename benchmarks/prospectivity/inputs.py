"""Synthetic studies of any size, and the real ones."""

from pathlib import Path

import numpy as np
from scipy import ndimage

from algorithms.folders import own_folder
from algorithms.prospectivity import EXAMPLES, Ground, Model, Study, Validation, features, layer
from tests.algorithms.prospectivity.district import CRS, NORTH, WEST, deposits_on, rasterio, smooth_noise, write_points

COARSE = 250


def synthetic(side: int, layers: int = 10, deposits: int = 300) -> Study:
    """100 km square. Each layer is smooth with noise in every cell; the first three decide the deposits."""
    folder, cell = own_folder(f"synthetic-{side}-{deposits}"), 100_000 / side
    patterns = [smooth_noise((COARSE, COARSE), 100 + at, 5) for at in range(layers)]
    favour = 1.2 * patterns[0] + np.abs(patterns[1]) + 0.6 * patterns[0] * (patterns[2] > 0)
    write_points(folder / "deposits.csv", deposits_on(favour, deposits, cell=100_000 / COARSE))
    transform, random = rasterio.Affine(cell, 0, WEST, 0, -cell, NORTH), np.random.default_rng(0)
    for at, pattern in enumerate(patterns):
        wide = ndimage.zoom(pattern, (1, side / COARSE), order=1)
        with (
            rasterio.Env(GDAL_CACHEMAX=64 * 2**20),
            rasterio.open(
                folder / f"{at}.tif", "w", "GTiff", side, side, 1, CRS, transform, "float32", tiled=True
            ) as file,
        ):
            for top in range(0, side, 256):
                place, share = np.divmod(np.arange(top, min(side, top + 256)) * (COARSE - 1) / side, 1)
                low, high = wide[place.astype(int)], wide[place.astype(int) + 1]
                strip = low + share[:, None].astype(np.float32) * (high - low)
                strip += 0.1 * random.random(strip.shape, np.float32)
                file.write(strip, 1, window=((top, top + len(strip)), (0, side)))
    evidence = tuple(layer(folder / f"{at}.tif") for at in range(layers))
    return Study(deposits=features(folder / "deposits.csv"), layers=evidence, ground=Ground(cell=cell))


def real_studies(reference: Path | None) -> dict[str, Study]:
    murchison = EXAMPLES["murchison"]().edit(
        ground=Ground(bounds=(352782.9, 6699742.0, 682589.6, 7101484.0), cell=2000),
        model=Model(buffer=2000),
        validation=Validation(block=40_000),
    )
    if reference is None:
        return {"Murchison": murchison}
    carlin, cloncurry = reference / "prospectivity/carlin", reference / "prospectivity/cloncurry"

    def study(deposits: Path, classes: Path, ordered: list[Path], block: float) -> Study:
        return Study(
            deposits=features(deposits),
            layers=(layer(classes, kind="categorical"), *map(layer, ordered)),
            ground=Ground(cell=1000),
            model=Model(buffer=2000),
            validation=Validation(block=block),
        )

    grids = [carlin / f"{name}_rcl" for name in ("sb", "k", "al", "as", "ca", "falha")]
    rasters = [
        cloncurry / f"{name}.tif" for name in ("evidence/Dist2Breccia", "evidence/FaultDensity", "binary/Dist2Fault")
    ]
    iocg = reference / "prospectivity/iocg"
    lapland = Study(
        deposits=features(iocg / "IOCG_Deps_Prosp_Occs_2.shp"),
        layers=(
            layer(iocg / "IOCG_AEM_1.tif"),
            layer(iocg / "IOCG_CLB_Lith_Asstn_1M.shp", attribute="ROCK_NAME_"),
            layer(iocg / "IOCG_CLB_Structures_1M.shp"),
            *(
                layer(iocg / "IOCG_CLB_Till_Geochem_reg_511p.shp", attribute=f"{name}_ppm_511", logarithm=True)
                for name in ("Cu", "Co", "Fe")
            ),
        ),
        ground=Ground(area=features(iocg / "EIS_IOCG_target_area.shp"), cell=250),
    )
    return {
        "Lapland IOCG": lapland,
        "Carlin, 3 layers": study(carlin / "TrainGP.shp", carlin / "geologia", grids[:2], 40_000),
        "Carlin, 7 layers": study(carlin / "TrainGP.shp", carlin / "geologia", grids, 40_000),
        "Cloncurry": study(cloncurry / "IOCG_Deposits.shp", cloncurry / "evidence/StratNo.tif", rasters, 25_000),
        "Murchison": murchison,
    }
