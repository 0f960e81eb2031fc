import os
import subprocess
import sys

import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from rasterio.warp import Resampling, calculate_default_transform, reproject

from algorithms.errors import InputError, LimitError
from algorithms.io.gis.class_names import class_names
from algorithms.io.gis.rasters import Band, raster_source
from algorithms.prospectivity import Ground, analyse, features, layer, raster
from algorithms.prospectivity.evidence.layers import align
from algorithms.prospectivity.grid.layout import lay_out
from algorithms.prospectivity.inputs.catalogue import origins_in
from algorithms.sources import map_sources
from tests.algorithms.prospectivity.district import CRS, NORTH, WEST, write_points, write_raster, write_vectors


def grid_of(district, first=None, **ground):
    return lay_out((raster(first or district.gravity_file),), Ground(**ground), features(district.deposits_file)).grid


def aligned(source, grid, **recipe):
    """Read from the private copy, so that a forgotten sidecar shows."""
    return align(map_sources(layer(source, **recipe), lambda each: each.kept()).recipe, grid).values[:]


def warped(district, crs):
    with rasterio.open(district.gravity_file) as given:
        transform, width, height = calculate_default_transform(CRS, crs, 320, 400, *given.bounds)
        values = np.full((height, width), np.nan, np.float32)
        reproject(
            rasterio.band(given, 1),
            values,
            dst_transform=transform,
            dst_crs=crs,
            dst_nodata=np.nan,
            resampling=Resampling.bilinear,
        )
    return write_raster(district.folder / "warped.tif", values, transform.c, transform.f, transform.a, crs)


@pytest.mark.parametrize(
    ("name", "driver"),
    [
        ("a.asc", "AAIGrid"),
        ("a.ers", "ERS"),
        ("a.grd", "GSAG"),
        ("a.grd", "GSBG"),
        ("a.grd", "GS7BG"),
        ("a.img", "HFA"),
        ("重力 (1).tif", "GTiff"),
    ],
)
def test_each_format_gives_the_same_cells(district, name, driver):
    path = write_raster(district.folder / name, district.gravity, driver=driver, crs=None)
    np.testing.assert_allclose(aligned(path, grid_of(district)), district.gravity, atol=1e-6)


def test_any_band_with_its_scale(district):
    path = write_raster(district.folder / "two.tif", np.array([district.rock, district.rock + 1]))
    with rasterio.open(path, "r+") as dataset:
        dataset.scales = (1, 0.5)
    assert (aligned(raster(path, band=2), grid_of(district)) == (district.rock + 1) / 2).all()
    with pytest.raises(InputError, match="no band 3"):
        aligned(raster(path, band=3), grid_of(district))


@pytest.mark.parametrize(
    ("code", "declared"),
    [(-9999, None), (-3.4028235e38, None), (1.70141e38, None), (np.nan, None), (-99, None), (5, 5)],
)
def test_nodata_declared_or_not(district, code, declared):
    values = district.gravity + 10
    values[:30] = code
    found = aligned(write_raster(district.folder / "gap.tif", values, nodata=declared), grid_of(district))
    assert np.isnan(found[:30]).all() and (found[30:] == values[30:]).all()


def test_coarser_cells_take_the_mean_or_the_commonest_class(district):
    grid = grid_of(district, cell=2500)
    assert (grid.west, grid.north, grid.shape) == (WEST, NORTH, (20, 16))
    blocks = district.gravity.reshape(20, 5, 16, 5)
    np.testing.assert_allclose(aligned(district.gravity_file, grid), blocks.mean(axis=(1, 3)), atol=1e-5)
    found = aligned(district.rock_file, grid, kind="categorical")
    assert (found[(district.rock == 7).reshape(20, 5, 16, 5).sum(axis=(1, 3)) > 12] == 7).all()
    assert set(found.ravel()) == {3, 7, 12, 40}


def test_a_smaller_raster_lands_in_its_place(district):
    path = write_raster(district.folder / "part.tif", district.gravity[10:50, 20:60], WEST + 10_000, NORTH - 5_000)
    found = aligned(path, grid_of(district))
    assert (found[10:50, 20:60] == district.gravity[10:50, 20:60]).all() and np.isfinite(found).sum() == 1600


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "+proj=utm +zone=50 +south +datum=WGS84 +units=ft"])
def test_other_coordinate_systems_align_and_give_true_areas(district, crs):
    path = warped(district, crs)
    assert np.nanmean(np.abs(aligned(path, grid_of(district)) - district.gravity)) < 0.03
    result = analyse(
        district.study(layer(path), deposits=features(district.deposits_file, crs=CRS), ground=Ground(cell=250))
    )
    assert result.stack.km2 == pytest.approx(2000, 0.025) and result.grid.cell == pytest.approx(250)
    assert len(result.deposits.used) == 60


def test_deposits_in_degrees_are_placed_by_their_column_names_or_refused_with_the_remedy(district):
    degrees = np.column_stack(pyproj.Transformer.from_crs(CRS, 4326, always_xy=True).transform(*district.points.T))
    named = features(write_points(district.folder / "named.csv", degrees[:, ::-1], ("Latitude", "LONG (dd)")))
    assert (
        analyse(district.study(deposits=named)).deposits.used.cells == analyse(district.study()).deposits.used.cells
    ).all()
    with pytest.raises(InputError, match="EPSG:4326"):
        analyse(district.study(deposits=features(write_points(district.folder / "bare.csv", degrees))))


def test_a_study_area_from_a_polygon_or_a_mask(district):
    mask = np.zeros((100, 80), np.uint8)
    mask[20:, :60] = 1
    polygon = write_vectors(
        district.folder / "area.gpkg", [shapely.box(WEST, NORTH - 50_000, WEST + 30_000, NORTH - 10_000)]
    )
    for area in (features(polygon), raster(write_raster(district.folder / "mask.tif", mask))):
        assert analyse(district.study(ground=Ground(area=area))).stack.cells == 80 * 60


def test_the_proposed_cell_separates_deposits_but_stops_at_the_rasters_own(tmp_path):
    path = write_raster(tmp_path / "fine.tif", np.zeros((1000, 1000), np.uint8), cell=10)
    for gap, expected in ((3000, 50), (24, 20), (1, 10)):
        deposits = features(write_points(tmp_path / "d.csv", [(WEST + 1, NORTH - 1), (WEST + 1 + gap, NORTH - 1)]))
        assert lay_out((raster(path),), Ground(coarse=True), deposits).grid.cell == expected
        assert lay_out((raster(path),), Ground(), deposits).grid.cell == 10


def test_class_names_come_from_the_attribute_table(district):
    table = write_vectors(
        district.folder / "t.shp", [shapely.Point(0, 0)] * 2, Value=[7, 12], Unit=["Banded iron", "=1+1"]
    )
    table.with_suffix(".dbf").rename(district.folder / "rock.tif.vat.dbf")
    assert class_names(Band(raster_source(district.rock_file).kept())) == {7: "Banded iron", 12: "=1+1"}


def test_an_arcinfo_grid_keeps_its_class_names_in_a_private_copy(reference):
    source = raster_source(reference / "prospectivity/carlin/geologia/hdr.adf").kept()
    assert len(class_names(Band(source))) == 25 and class_names(Band(source))[1] == "TPC"
    assert len(origins_in(reference / "prospectivity/carlin")) == 10


def test_grids_past_the_limits_are_refused(district):
    with pytest.raises(LimitError, match="500,000,000 cells"):
        analyse(district.study(ground=Ground(cell=0.5)))
    path, transform = district.folder / "sparse.tif", rasterio.Affine(1, 0, WEST, 0, -1, NORTH)
    options = {"tiled": True, "blockxsize": 4096, "blockysize": 4096, "sparse_ok": True, "bigtiff": "yes"}
    rasterio.open(path, "w", "GTiff", 200_000, 200_000, 1, CRS, transform, "uint8", **options).close()
    with pytest.raises(LimitError, match="200,000 by 200,000"):
        raster(path)


def test_a_missing_linked_raster_is_named(district):
    study = district.study(layer(write_raster(district.folder / "magnetics.tif", district.gravity + 5)))
    (district.folder / "magnetics.tif").unlink()
    with pytest.raises(InputError, match=r"magnetics\.tif' is missing"):
        analyse(study)


@pytest.mark.parametrize("name", ["a.tif", "a.asc", "a.shp", "a.gpkg", "a.geojson"])
@pytest.mark.parametrize("content", [b"", b"II*\0 cut short", b'{"type": "Feature"'])
def test_a_damaged_file_is_named(district, name, content):
    for ending in {".shx", name[1:]}:
        (district.folder / f"a{ending}").write_bytes(content)
    with pytest.raises(InputError, match=name):
        analyse(district.study(layer(district.folder / name)))


def test_stray_proj_and_gdal_folders_do_no_harm(district):
    path = warped(district, "EPSG:4326")
    (district.folder / "proj.db").write_bytes(b"not a database")
    stray = dict.fromkeys(("PROJ_LIB", "PROJ_DATA", "GDAL_DATA"), str(district.folder))
    flags = [
        "--deposits",
        district.deposits_file,
        "--evidence",
        district.gravity_file,
        "--evidence",
        path,
        "--repeats",
        "1",
    ]
    command = [sys.executable, "-m", "desktop_app", "prospectivity", *flags]
    ran = subprocess.run(command, env={**os.environ, **stray}, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "") and "Validated AUC" in ran.stdout
