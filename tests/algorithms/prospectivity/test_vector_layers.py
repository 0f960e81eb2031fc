import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from algorithms.errors import InputError
from algorithms.io.gis.crs import placed
from algorithms.prospectivity import features, layer
from algorithms.prospectivity.evidence import distance
from algorithms.prospectivity.evidence.distance import distances, lines_of
from algorithms.prospectivity.evidence.layers import align
from algorithms.prospectivity.grid import shapes as cell_shapes
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.shapes import Cover, segments_of
from tests.algorithms.prospectivity.district import CRS, NORTH, WEST, write_points, write_vectors

GRID = Grid(placed(CRS), placed(CRS), WEST, NORTH, 100.0, 140, 150)
CENTRES = GRID.to_map(GRID.centres(np.arange(GRID.size)))


def values_of(source, **recipe):
    return align(layer(source, **recipe).recipe, GRID).values[:]


def box(left, top, right, bottom):
    return shapely.box(WEST + left, NORTH - bottom, WEST + right, NORTH - top)


@given(st.integers(0, 999), st.sampled_from([0.5, 5, 80]))
def test_distances_are_those_of_geos(seed, stride):
    random = np.random.default_rng(seed)
    walks = random.uniform(-50, 300, (5, 1, 2)) + np.cumsum(random.normal(0, stride, (5, 12, 2)), axis=1)
    shapes = np.append(shapely.linestrings(walks), shapely.Point(random.uniform(0, 100, 2)))
    rows, columns = random.integers(0, (100, 290), (300, 2)).T
    expected = shapely.distance(shapely.points(columns + 0.5, rows + 20.5), shapely.GeometryCollection(list(shapes)))
    np.testing.assert_allclose(
        distances(lines_of(segments_of(shapes)), slice(20, 120), 290)[rows, columns], expected, atol=1e-4
    )


@given(st.integers(0, 999))
def test_covered_cells_are_those_whose_centres_geos_finds_inside(seed):
    discs = shapely.buffer(
        shapely.points(np.random.default_rng(seed).uniform(-5, 45, (4, 2))), [12, 9, 7, 5], quad_segs=3
    )
    shapes = np.array([shapely.difference(shapely.union(*discs[:2]), discs[2]), discs[3]])
    y, x = np.mgrid[3:30, 5:40] + 0.5
    expected = np.select([shapely.contains_xy(shapes[1], x, y), shapely.contains_xy(shapes[0], x, y)], [1, 0], -1)
    assert (Cover(shapes).owners(slice(3, 30), slice(5, 40)) == expected).all()


@pytest.mark.parametrize("ending", [".shp", ".gpkg", ".geojson"])
def test_distance_to_kept_polygons_is_zero_inside_and_metres_outside(tmp_path, ending):
    shapes = [box(1000, 1000, 4000, 3000), box(9000, 9000, 9900, 9900)]
    path = write_vectors(tmp_path / f"units{ending}", shapes, rock=["Granite", "basalt"])
    found = values_of(features(path, keep='rock = "granite"'))
    np.testing.assert_allclose(found.ravel(), shapely.distance(shapely.points(CENTRES), shapes[0]), atol=0.01)


@pytest.mark.parametrize(
    ("rule", "words"), [('rock = "coal"', "keeps nothing"), ("rock", "neither true"), ("age > 1", "no column")]
)
def test_a_useless_rule_is_explained(tmp_path, rule, words):
    path = write_vectors(tmp_path / "units.gpkg", [box(0, 0, 500, 500)], rock=["granite"])
    with pytest.raises(InputError, match=words):
        values_of(features(path, keep=rule))


def test_polygons_give_named_classes_with_the_small_one_on_top(tmp_path):
    path = write_vectors(
        tmp_path / "map.shp", [box(500, 500, 900, 900), box(0, 0, 5000, 5000)], unit=["花岗岩", "shale"]
    )
    aligned = align(layer(path, attribute="unit").recipe, GRID)
    assert [aligned.names.get(float(aligned.values[at, at])) for at in (6, 20, 60)] == ["花岗岩", "shale", None]


def test_a_shapefile_in_gbk_with_no_code_page_reads_as_chinese(tmp_path):
    names = ["花岗岩侵入体", "石灰岩和白云岩"]
    path = write_vectors(
        tmp_path / "map.shp", [box(0, 0, 900, 900), box(900, 0, 1800, 900)], encoding="GBK", unit=names
    )
    path.with_suffix(".cpg").unlink()
    assert set(align(layer(path, attribute="unit").recipe, GRID).names.values()) == set(names)


@pytest.mark.parametrize("radius", [400, 2000, 6000])
def test_line_density_is_the_length_within_the_circle_per_area(tmp_path, radius):
    lines = shapely.linestrings(
        np.random.default_rng(0).uniform((WEST, NORTH - 14000), (WEST + 15000, NORTH), (60, 2, 2))
    )
    found = values_of(write_vectors(tmp_path / "faults.gpkg", lines), make="density", radius=radius).ravel()[::211]
    circles = shapely.buffer(shapely.points(CENTRES[::211]), radius, quad_segs=32)
    expected = (
        shapely.length(shapely.intersection(circles, shapely.MultiLineString(list(lines))))
        * 1000
        / (math.pi * radius**2)
    )
    assert np.abs(found - expected).mean() < 0.02 * expected.mean()


def test_point_and_polygon_densities(tmp_path):
    points = write_points(tmp_path / "p.csv", [(WEST + 7050, NORTH - 7050)] * 3)
    found = values_of(points, make="density", radius=2000)
    assert (found[70, 70], found[5, 5]) == pytest.approx((3 / (4 * math.pi), 0), 0.01)
    half = write_vectors(tmp_path / "half.gpkg", [box(-9000, -9000, 7000, 30000)])
    assert values_of(half, make="density", radius=2000)[70, [20, 69, 70, 120]] == pytest.approx(
        [1, 0.516, 0.484, 0], abs=0.005
    )


def test_a_surface_is_shepards_mean_and_stops_at_its_radius(tmp_path):
    random = np.random.default_rng(0)
    points, gold = random.uniform((WEST, NORTH - 4000), (WEST + 4000, NORTH), (12, 2)), random.uniform(1, 9, 12)
    found = values_of(write_points(tmp_path / "soil.csv", points, Au=gold), attribute="Au", radius=3000).ravel()
    apart = np.hypot(*(CENTRES[:, None] - points).transpose(2, 0, 1))
    expected = np.where(apart.min(axis=1) <= 3000, (gold / apart**2).sum(axis=1) / (apart**-2).sum(axis=1), np.nan)
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_a_geopackage_with_several_layers_needs_one_named(tmp_path):
    for name in ("faults", "dykes"):
        path = write_vectors(tmp_path / "all.gpkg", [box(0, 0, 500, 500)], layer=name)
    with pytest.raises(InputError, match="'faults' and 'dykes'"):
        values_of(path)
    assert values_of(features(path, layer="dykes"))[0, 0] == 0


def test_a_folder_with_an_exclamation_mark_is_no_archive(tmp_path):
    write_vectors(tmp_path / "units.shp", [box(0, 0, 500, 500)])
    (folder := tmp_path / "new! data").mkdir()
    for part in tmp_path.glob("units.*"):
        part.rename(folder / part.name)
    assert values_of(folder / "units.shp")[0, 5] == 50


def test_distances_are_the_same_when_little_memory_is_allowed(monkeypatch):
    walk = shapely.linestrings(np.cumsum(np.random.default_rng(0).normal(0.1, 1, (2000, 2)), axis=0))
    monkeypatch.setattr(distance, "PAIRS_AT_ONCE", 400)
    rows, columns = np.random.default_rng(1).integers(0, (100, 290), (300, 2)).T
    found = distances(lines_of(segments_of(np.array([walk]))), slice(20, 120), 290)[rows, columns]
    np.testing.assert_allclose(found, shapely.distance(shapely.points(columns + 0.5, rows + 20.5), walk), atol=1e-4)


def test_thinning_moves_an_outline_by_under_a_hundredth_of_a_cell(monkeypatch):
    monkeypatch.setattr(cell_shapes, "MOST_VERTICES", 100)
    ring = shapely.Point(0, 0).buffer(30, 500).difference(shapely.Point(0, 0).buffer(5, 500))
    thin = shapely.GeometryCollection(list(cell_shapes.thinned(np.array([ring, None]))))
    assert shapely.get_num_coordinates(thin) < 400 and shapely.hausdorff_distance(thin, ring.boundary) <= 0.01
