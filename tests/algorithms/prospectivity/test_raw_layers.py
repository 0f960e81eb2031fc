"""Rasters and vectors as they come from surveys and other programs."""

import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import pyogrio
import pyproj
import pytest
import rasterio
import shapely

from algorithms.errors import InputError
from algorithms.io.gis.class_names import class_names
from algorithms.io.gis.crs import moved, placed, shifted
from algorithms.prospectivity import Ground, Study, analyse, features, layer, raster
from algorithms.prospectivity.evidence.layers import align
from algorithms.prospectivity.grid.features import read_features
from algorithms.prospectivity.grid.layout import lay_out
from algorithms.prospectivity.inputs.catalogue import origin, origins_in
from algorithms.sources import map_sources
from tests.algorithms.prospectivity.district import CRS, write_points, write_raster, write_vectors


@pytest.fixture
def gis(cases):
    return cases / "gis"


def on_grid(path, deposits, source=None, cell=None, **recipe):
    """The layer, read from its private copy, and the grid."""
    made = map_sources(layer(source or path, **recipe), lambda each: each.kept())
    grid = lay_out((made.recipe.origin,), Ground(cell=cell), features(deposits)).grid
    return align(made.recipe, grid), grid


def at_points(aligned, grid, points):
    return aligned.values[:].ravel()[grid.cells_at(grid.to_cells(points))]


@pytest.mark.parametrize("reef", ["reef_gda94.tif", "reef_gda2020.tif"])
def test_deposits_on_an_old_datum_land_on_the_reef(gis, reef):
    deposits = gis / "datum/dep_agd66.csv"
    aligned, grid = on_grid(gis / "datum" / reef, deposits, cell=20, kind="categorical")
    points = moved(pd.read_csv(deposits).iloc[:, :2].to_numpy(), placed("EPSG:20255"), grid.crs)
    values, counts = np.unique(aligned.values[:], return_counts=True)
    assert at_points(aligned, grid, points).tolist() == [values[counts.argmin()]] * 20


def test_a_study_takes_deposits_on_an_old_datum_though_one_is_astray_and_knows_them_swapped(gis, tmp_path):
    points = np.array([*pd.read_csv(gis / "datum/dep_agd66.csv").iloc[:, :2].to_numpy(), [0, 0]])

    def study(given):
        deposits = features(write_points(tmp_path / f"{given[0, 0]}.csv", given), crs="EPSG:20255")
        reef = layer(gis / "datum/reef_gda2020.tif", kind="categorical")
        return Study(deposits=deposits, layers=(reef,), ground=Ground(cell=40)).edit_at("validation.repeats", 1)

    result = analyse(study(points))
    values, counts = np.unique(result.stack.layers[0].aligned.values[:], return_counts=True)
    assert result.deposits.used.values[:, 0].tolist() == [values[counts.argmin()]] * 20
    with pytest.raises(InputError, match="look swapped"):
        analyse(study(points[:, ::-1]))


def test_a_raster_on_an_old_datum_is_shifted_too(tmp_path):
    eastings = np.tile(500_000 + 100 * (np.arange(60, dtype=np.float32) + 0.5), (60, 1))
    old = write_raster(tmp_path / "old.tif", eastings, 500_000, 6_000_000, 100, "EPSG:20255")
    new = write_raster(tmp_path / "new.tif", eastings, 500_000, 6_000_000, 100, "EPSG:7855")
    _, grid = on_grid(new, write_points(tmp_path / "d.csv", [[503_050, 5_997_050]]), cell=100)
    expected = pyproj.Transformer.from_crs(28355, 20255).transform(503_050, 5_997_050)[0]
    assert abs(expected - 503_050) > 100
    assert at_points(align(layer(old).recipe, grid), grid, np.array([[503_050, 5_997_050.0]])) == pytest.approx(
        [expected], abs=6
    )


@pytest.mark.parametrize(
    ("own", "west", "north", "cell", "study"),
    [
        (27700, 400_000, 300_000, 100, 32630),
        (27572, 700_000, 2_100_000, 100, 2154),  # Counted in grads from Paris.
        (4267, -117, 41, 0.001, 26911),
        (4326, 27, -26, 0.001, 22235),
    ],
)
def test_rasters_on_other_datums_land_where_proj_puts_their_cells(tmp_path, own, west, north, cell, study):
    columns = np.tile(np.arange(60, dtype=np.float32) + 0.5, (60, 1))
    source = write_raster(tmp_path / "own.tif", columns, west, north, cell, f"EPSG:{own}")
    x, y = pyproj.Transformer.from_crs(own, study, always_xy=True).transform(west + 30 * cell, north - 30 * cell)
    ground = write_raster(tmp_path / "ground.tif", columns, x - 3050, y + 3050, 100, f"EPSG:{study}")
    _, grid = on_grid(ground, write_points(tmp_path / "d.csv", [[x, y]]), cell=100)
    assert at_points(align(layer(source).recipe, grid), grid, np.array([[x, y]])) == pytest.approx([30], abs=0.1)


@pytest.mark.parametrize("code", ["EPSG:2383", "EPSG:2435"])
def test_a_datum_with_no_published_shift_is_asked_about(code):
    points, target = np.array([[500_000, 3_000_000.0]]), placed("EPSG:4547")
    with pytest.raises(InputError, match="Give the datum shift"):
        moved(points, placed(code), target)
    by_proj = pyproj.CRS(pyproj.CRS(code).to_proj4() + " +towgs84=15,-150,-80")
    wgs_84 = pyproj.Transformer.from_crs(by_proj, "+proj=tmerc +lon_0=114 +x_0=500000 +datum=WGS84", always_xy=True)
    assert moved(points, shifted(placed(code), "15,-150,-80"), target)[0] == pytest.approx(
        wgs_84.transform(*points[0]), abs=0.01
    )


def test_layers_on_one_unrelated_datum_need_no_shift(tmp_path):
    degrees = write_raster(tmp_path / "a.tif", np.ones((40, 40), np.float32), 114, 27, 0.01, "EPSG:4610")
    _, grid = on_grid(degrees, write_points(tmp_path / "d.csv", [[114.2, 26.8]]))
    assert pyproj.CRS(grid.crs).datum == pyproj.CRS(4610).datum


def test_untagged_nodata_is_found_wherever_it_lies(gis, tmp_path):
    hole, tagged = (on_grid(gis / "minus99" / name, gis / "minus99/dep.csv")[0] for name in ("hole.tif", "holetag.tif"))
    np.testing.assert_array_equal(hole.values[:], tagged.values[:])
    assert "Took -99 in 'hole.tif' for NoData." in map(str, hole.notices)
    slope = np.tile(np.arange(-150, 50, dtype=np.int16), (50, 1))
    holed = slope.copy()
    holed[11:14, 150:153] = -999
    values = on_grid(write_raster(tmp_path / "a.tif", holed), gis / "minus99/dep.csv", cell=500)[0].values[:]
    np.testing.assert_array_equal(values, np.where(holed == -999, np.nan, slope))


def test_an_alpha_band_masks(gis):
    assert np.isnan(on_grid(gis / "alpha/alpha.tif", gis / "alpha/dep.csv")[0].values[:]).mean() == pytest.approx(0.3)


def test_class_names_follow_the_usage_flags(gis):
    assert class_names(raster(gis / "class-names/rock.tif").grid) == {1: "granite", 2: "basalt", 3: "shale", 4: "chert"}


@pytest.mark.parametrize("name", ["au.shp", "text.shp"])
def test_a_shapefiles_assays_are_read_as_a_tables(gis, name):
    ours = read_features(features(gis / "shapefile-assays" / name)).table.numbers("Au")
    written = pd.read_csv(gis / "shapefile-assays/au.csv")["Au"].to_numpy()
    measured = (written > 0) & (ours >= 1)
    assert measured.sum() > 90 and np.nanmin(ours) > 0
    assert ours[measured] == pytest.approx(written[measured], abs=0.006)


@pytest.mark.parametrize("column", ["Au_lt", "Au_neg", "Au_zero", "Au_bdl"])
def test_samples_below_detection_stay_in_a_surface(gis, column):
    aligned, _ = on_grid(gis / "soil/soil.csv", gis / "soil/dep.csv", attribute=column, logarithm=True)
    assert np.mean(aligned.values[:] > 5) == pytest.approx(0.09, abs=0.03)


def test_chinese_field_names(gis):
    assert "岩性" in read_features(features(gis / "gbk-fields/gbk2.shp")).table.columns


def test_a_prj_beside_a_tiff(gis):
    grid = on_grid(gis / "prj/grid.tif", gis / "prj/dep.csv")[1]
    assert pyproj.CRS(grid.crs).equals(pyproj.CRS((gis / "prj/grid.prj").read_text()), ignore_axis_order=True)


def test_envi_and_netcdf(gis):
    folder = gis / "envi-netcdf"
    assert [(each.name, each.variable) for each in origins_in(folder)] == [
        ("mag.dat", ""),
        ("two.nc", "mag"),
        ("two.nc", "grav"),
    ]
    for address, source in (
        (folder / "mag.dat", origin(folder / "mag.dat")),
        (f"netcdf:{folder}/two.nc:grav", raster(folder / "two.nc", variable="grav")),
    ):
        with rasterio.open(address) as dataset:
            values = on_grid(None, folder / "dep.csv", source)[0].values[:]
            assert np.nanmedian(values) == pytest.approx(np.ma.median(dataset.read(1, masked=True)), rel=0.02)
    with pytest.raises(InputError, match="holds the variables 'mag' and 'grav'"):
        on_grid(folder / "two.nc", folder / "dep.csv")


@pytest.mark.parametrize("form", ["a.tab", "a.mif", "a.gdb", "a.kml", "a.kmz", "a.zip", "a.csv"])
def test_vector_formats_in_folders_within_folders(tmp_path, form):
    lines = [shapely.LineString([(117, -27), (117.1, -27.2 - at)]) for at in range(2)]
    folder = tmp_path / "survey" / "structure"
    folder.mkdir(parents=True)
    path, kinds = folder / form, np.array(["thrust", "normal"], object)

    def write(to, driver):
        pyogrio.raw.write(
            str(to),
            shapely.to_wkb(lines),
            [kinds],
            ["Name"],
            driver=driver,
            geometry_type="LineString",
            crs="EPSG:4326",
        )

    if form == "a.csv":
        pd.DataFrame({"WKT": [f"SRID=4326;{line.wkt}" for line in lines], "Name": kinds}).to_csv(path, index=False)
    elif form == "a.kmz":
        write(tmp_path / "doc.kml", "LIBKML")
        with zipfile.ZipFile(path, "w") as archive:
            archive.write(tmp_path / "doc.kml", "doc.kml")
    elif form == "a.zip":
        write_vectors(tmp_path / "b.shp", lines, "EPSG:4326", Name=list(kinds))
        with zipfile.ZipFile(path, "w") as archive:
            for part in tmp_path.glob("b.*"):
                archive.write(part, f"inner/{part.name}")
    else:
        write(path, {"tab": "MapInfo File", "mif": "MapInfo File", "gdb": "OpenFileGDB"}.get(form[2:], "LIBKML"))
    (found,) = [origin(path)] if form == "a.csv" else origins_in(tmp_path / "survey")
    read = read_features(map_sources(found, lambda each: each.kept()))
    assert read.table.frame["Name"].tolist() == list(kinds) and pyproj.CRS(read.crs).is_geographic
    assert shapely.get_coordinates(read.shapes) == pytest.approx(shapely.get_coordinates(lines), abs=1e-5)


def test_degrees_and_minutes_in_columns_of_their_own(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Lat_Deg,Lat_Min,Lat_Sec,Long_Deg,Long_Min,Long_Sec\n-27,30,36,117,15,0\n-28,0,0,118,6,0\n"
    )
    points = shapely.get_coordinates(read_features(features(tmp_path / "a.csv")).shapes)
    assert points == pytest.approx(np.array([[117.25, -27.51], [118.1, -28]]))


def test_a_refusal_names_the_true_cause(district, tmp_path):
    (tmp_path / "cut.tif").write_bytes(district.gravity_file.read_bytes()[:9000])
    with pytest.raises(InputError, match="damaged or incomplete"):
        on_grid(tmp_path / "cut.tif", district.deposits_file)
    write_vectors(tmp_path / "a.tab", [shapely.Point(500_000, 7e6)], CRS, n=[1.5])
    (tmp_path / "a.map").unlink()
    with pytest.raises(InputError, match=r"'a\.map' is missing"):
        read_features(features(tmp_path / "a.tab"))


def test_a_raster_cannot_point_at_another_file(district, tmp_path):
    write_raster(tmp_path / "grid.ers", district.gravity, driver="ERS")
    assert set(raster(tmp_path / "grid.ers").file.members) <= {"grid", "grid.ers", "grid.ers.aux.xml"}
    shutil.copy(tmp_path / "grid", tmp_path / "canary.txt")
    header = (tmp_path / "grid.ers").read_text()
    (tmp_path / "grid.ers").write_text(
        header.replace("DatasetHeader Begin", 'DatasetHeader Begin\n\tDataFile = "canary.txt"')
    )
    shutil.copy(district.rock_file, tmp_path / "canary.tif")
    overview = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{tmp_path / "canary.tif"}</MDI></Metadata>'
    (tmp_path / "gravity.tif.aux.xml").write_text(f"<PAMDataset>{overview}</PAMDataset>")
    for name in ("grid.ers", "gravity.tif"):
        with pytest.raises(InputError, match="not its own"):
            raster(tmp_path / name)


def test_the_raw_iocg_folder_gives_a_map(reference, footwall, tmp_path):
    folder = reference / "prospectivity/iocg"
    code, out, _ = footwall(
        "prospectivity",
        "--deposits",
        folder / "IOCG_Deps_Prosp_Occs.shp",
        "--evidence",
        folder,
        "--cell=500",
        "--repeats=2",
        "--json",
        "--out",
        tmp_path / "map",
    )
    assert code == 0 and (tmp_path / "map/posterior.tif").is_file()
    assert json.loads(out)["deposits_used"] == 13
    used = " ".join(pd.read_csv(tmp_path / "map/layers.csv")["Layer"])
    assert "Component 1" in used and "Structures" in used and "Deps_Prosp" not in used
