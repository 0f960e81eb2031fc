"""Folders and lists of sites as surveys hand them out."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pyproj
import pytest
import shapely

from algorithms.io.gis.writing import write_polygons
from algorithms.prospectivity import Study, analyse, features, layer
from algorithms.prospectivity.analysis import evidence_of
from algorithms.prospectivity.evidence.sites import locate
from algorithms.prospectivity.inputs.uses import with_folder
from tests.algorithms.prospectivity.district import CRS, NORTH, WEST, write_points, write_vectors


def said(result):
    return " ".join(str(notice.text) for notice in result.notices)


def units(east):
    """Twenty-five squares that fill the ground up to `east` metres from the district's western edge."""
    side = east / 5
    corners = [(WEST + side * across, NORTH - 10_000 * down) for across in range(5) for down in range(5)]
    return [shapely.box(x, y - 10_000, x + side, y) for x, y in corners]


@pytest.mark.parametrize(
    ("column", "deposit", "other"),
    [
        ("site_type", "Mine", "Infrastructure"),
        ("DEV_STAT", "Producer", "Plant"),
        ("Class", "Deposit", "Non-deposit"),
        ("source_layer", "Mineralization", "Oriented Structure Plane"),
        ("类型", "矿点", "非矿点"),
        ("deposit_present", 1, 0),
        ("DEP", 1, 0),
        ("G/NG", 1, 0),
        ("label", 1, -1),
    ],
)
def test_sites_that_the_file_marks_as_no_deposit_are_not_trained_on(district, column, deposit, other):
    elsewhere = np.random.default_rng(0).uniform((WEST, NORTH - 50_000), (WEST + 40_000, NORTH), (45, 2))
    kinds = {column: [other] * 45 + [deposit] * 60}
    mixed = write_points(district.folder / "sites.csv", np.vstack([elsewhere, district.points]), **kinds)
    result = analyse(district.study(deposits=features(mixed)))
    assert result.summary() == analyse(district.study()).summary()
    assert f"Left out 45 sites that '{column}' marks" in said(result)


def test_another_column_of_ones_and_zeros_or_of_vegetation_leaves_out_nothing(district):
    sites = write_points(
        district.folder / "sites.csv", district.points, drilled=[0, 1] * 30, cover=["barren", "forest"] * 30
    )
    assert len(analyse(district.study(deposits=features(sites))).deposits.used) == 60


def test_mixed_commodities_are_named_with_the_rule_that_keeps_one(district):
    sites = write_points(district.folder / "sites.csv", district.points, commodity=["Au", "Au", "Fe"] * 20)
    assert 'Au (40) and Fe (20). To map one, keep only those where commodity = "Au"' in said(
        analyse(district.study(deposits=features(sites)))
    )
    assert "commodities" not in said(analyse(district.study(deposits=features(sites, keep='commodity = "Au"'))))


def test_a_geology_map_with_area_in_its_name_is_evidence_and_the_tightest_outline_is_the_area(district):
    write_vectors(district.folder / "area_geol.shp", units(40_000), ROCK=list("abcde") * 5)
    write_vectors(district.folder / "a_state_boundary.shp", [shapely.box(0, 6e6, 9e5, 8e6)], id=[1])
    write_vectors(district.folder / "area.shp", [shapely.box(WEST, NORTH - 5e4, WEST + 4e4, NORTH)], id=[1])
    study = with_folder(Study(), district.folder, "categorical")
    assert (study.ground.area.name, study.deposits.name) == ("area.shp", "deposits.csv")
    assert [each.name for each in study.layers] == ["rock", "gravity", "ROCK"]


def test_the_map_ends_with_the_sheet_to_which_the_deposits_were_clipped(district):
    geology = layer(
        write_vectors(district.folder / "sheet.shp", units(20_000), ROCK=list("abcde") * 5), attribute="ROCK"
    )
    study = district.study(layer(district.gravity_file), geology)
    assert evidence_of(study)[0].km2 == 40 * 50
    clipped = write_points(district.folder / "clipped.csv", district.points[district.points[:, 0] < WEST + 20_000])
    assert evidence_of(study.edit(deposits=features(clipped)))[0].km2 == 20 * 50


def test_the_best_targets_are_listed_and_a_named_one_stays(district):
    every = analyse(district.study().edit_at("targets.most", None))
    last = len(every.targets.table) - 1
    short = analyse(every.noting(every.study, last, "Name", "Red Hill").edit_at("targets.most", 5))
    expected = every.target_list.table.iloc[[0, 1, 2, 3, 4, last]]
    assert short.target_list.table.drop(columns="Name").equals(expected.drop(columns="Name"))
    assert short.target_list.table["Name"].iloc[-1] == "Red Hill"
    assert f"The best 6 of {last + 1} targets are listed." in short.answer


def test_a_list_of_ores_becomes_the_deposits_before_a_longer_list_or_a_grid_of_nodes(district):
    district.deposits_file.rename(district.folder / "nickel.csv")
    random = np.random.default_rng(0)
    write_points(district.folder / "towns.csv", random.uniform((WEST, NORTH - 5e4), (WEST + 4e4, NORTH), (90, 2)))
    nodes = np.mgrid[0:40_000:2000, 0:-50_000:-2000].reshape(2, -1).T + np.array([WEST, NORTH])
    write_points(district.folder / "nodes.csv", nodes, tmi=random.normal(size=len(nodes)))
    study = with_folder(Study(), district.folder, "categorical")
    assert study.deposits.name == "nickel.csv"
    assert [each.name for each in study.layers[2:]] == ["tmi"]


def scattered(count):
    return np.random.default_rng(0).uniform((WEST, NORTH - 5e4), (WEST + 4e4, NORTH), (count, 2))


def test_a_geophysical_survey_gives_its_anomaly_and_is_never_the_deposits(district):
    district.deposits_file.unlink()
    random = np.random.default_rng(1)
    keys, readings = random.permutation(9000)[:150], random.normal(size=(3, 150))
    columns = {"gid": keys, "height_m": readings[0], "GRAV_MGAL": readings[1], "BOUG_MGAL": readings[2]}
    write_points(district.folder / "estaciones.csv", scattered(150), **columns)
    study = with_folder(Study(), district.folder, "categorical")
    assert (study.deposits, study.layers[-1].name) == (None, "BOUG_MGAL")


def test_none_of_several_nameless_sets_of_points_is_taken_for_the_deposits(district):
    district.deposits_file.rename(district.folder / "a.csv")
    write_points(district.folder / "b.csv", scattered(90))
    assert with_folder(Study(), district.folder, "categorical").deposits is None


@pytest.mark.parametrize("name", ["non_deposits", "NegativeMines", "prospectivity_scores", "非矿点"])
def test_a_longer_list_that_only_sounds_like_deposits_is_not_taken_for_them(district, name):
    write_points(district.folder / f"{name}.csv", scattered(90))
    assert with_folder(Study(), district.folder, "categorical").deposits.name == "deposits.csv"


def test_a_grid_saved_as_a_table_keeps_its_cells_its_gaps_and_its_marked_deposits(tmp_path):
    random = np.random.default_rng(0)
    nodes = np.mgrid[500:30_000:1000, -500:-20_000:-1000].reshape(2, -1).T + np.array([WEST, NORTH])
    slope, rock = random.uniform(1, 2, len(nodes)).round(3), random.integers(1, 5, len(nodes))
    slope[::7], marked = np.nan, random.random(len(nodes)) < 0.05
    write_points(tmp_path / "table.csv", nodes, B2=slope, B3=-slope, lithology=rock, label=marked.astype(int))
    study = with_folder(Study(), tmp_path, "continuous")
    stack = evidence_of(study)[0]
    assert [(each.name, each.categorical) for each in stack.layers] == [
        ("B2", False),
        ("B3", False),
        ("lithology", True),
    ]
    assert (stack.grid.cell, stack.km2) == (1000, 600)
    found = stack.places(stack.grid.cells_at(stack.grid.to_cells(nodes))).values[:, 0]
    assert found == pytest.approx(slope, nan_ok=True)
    assert len(locate(study.deposits, stack, False).used) == marked.sum()


def test_a_survey_with_ragged_detection_limits_gives_components_and_its_few_pathfinders(district):
    random = np.random.default_rng(2)
    grades = {
        f"{name}_ppm": random.lognormal(3, 1, 400)
        for name in ["Ce", "La", "Th", "U", "V", "Ti", "Sc", "Hf", "Mn", "As", "Sb"]
    }
    grades["Ce_ppm"][:40] *= -1
    grades["As_ppm"][150:] = grades["Sb_ppm"][150:] = np.nan
    write_points(district.folder / "sediments.csv", scattered(400), **grades)
    study = with_folder(Study(), district.folder, "categorical")
    assert study.layers[-1].recipe.elements == ("As_ppm", "Sb_ppm")
    assert [each.name for each in evidence_of(study)[0].layers][-2:] == ["Component 4", "Pathfinder anomaly"]


def test_eastings_with_no_system_go_with_the_projected_layer_when_the_first_is_in_degrees(district):
    towns = np.column_stack(pyproj.Transformer.from_crs(CRS, 4326, always_xy=True).transform(*scattered(30).T))
    in_degrees = features(write_points(district.folder / "towns.csv", towns), crs="EPSG:4326")
    study = district.study(layer(in_degrees), layer(district.gravity_file))
    assert len(locate(study.deposits, evidence_of(study)[0], False).used) == 60


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("crs", "entry"), [(pyproj.CRS(3067).to_wkt("WKT1_ESRI"), 3067), ("", -1)])
def test_a_geopackage_names_its_system_by_the_standard_entry(tmp_path, crs, entry):
    write_polygons(tmp_path / "t.gpkg", "t", np.array([shapely.box(0, 0, 1, 1)]), pd.DataFrame({"a": [1]}), crs)
    with closing(sqlite3.connect(tmp_path / "t.gpkg")) as file:
        assert file.execute("select srs_id from gpkg_contents").fetchone() == (entry,)
