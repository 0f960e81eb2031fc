"""Filters against Harmonica, kriging against PyKrige, and the rest against plain arithmetic."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from algorithms.errors import InputError
from algorithms.prospectivity import Calculate, Contacts, Filter, Group, Study, derived, layer
from algorithms.prospectivity.analysis import evidence_of
from algorithms.prospectivity.evidence import geochemistry, structures
from algorithms.prospectivity.evidence.filters import filtered
from algorithms.prospectivity.evidence.surfaces import surface
from algorithms.prospectivity.grid.shapes import segments_of
from tests.algorithms.prospectivity.district import NORTH, WEST, write_points

PEERS = json.loads((Path(__file__).parents[2] / "cases/gis/harmonica-pykrige.json").read_text())


def dipoles(rows, columns, inclination=-55, declination=20):
    """The total-field anomaly of two buried dipoles, on cells of 100 m."""
    dip, bearing = np.radians([inclination, declination])
    field = np.array([np.cos(dip) * np.sin(bearing), np.cos(dip) * np.cos(bearing), -np.sin(dip)])
    total = 0
    for east, north, depth in ((3000, -2800, 600), (5200, -3600, 450)):
        apart = np.stack([100 * columns - east, -100 * rows - north, depth + 0 * rows], axis=-1)
        length = np.linalg.norm(apart, axis=-1)
        total += 2e10 * (3 * (apart @ field / length) ** 2 - 1) / length**3
    return total


@pytest.mark.parametrize("kind", PEERS["filters"])
@pytest.mark.parametrize("gaps", [False, True])
def test_a_filter_matches_harmonica_on_a_far_wider_grid_without_gaps(kind, gaps):
    values = dipoles(*np.indices((64, 81), float))
    if gaps:
        values[10:15, 12:18] = values[52:, 66:] = np.nan
    step = Filter(kind=kind, distance=300, inclination=-55, declination=20)
    found, expected = filtered(step, values, 100)[::7, ::8], np.array(PEERS["filters"][kind])
    assert (np.isnan(found) == np.isnan(values[::7, ::8])).all()
    if kind == "tilt":
        # An angle between two vanishing derivatives means nothing.
        strong = np.array(PEERS["filters"]["analytic"]) > 0.05 * np.max(PEERS["filters"]["analytic"])
        assert np.abs(found - expected)[strong].max() < 3
    else:
        assert np.nanmax(np.abs(found - expected)) < 0.02 * np.abs(expected).max()


def test_local_figures_and_slope():
    values = np.random.default_rng(0).random((20, 30)) + 50_000
    values[9, 9] = np.nan
    for kind, figure in (("mean", np.nanmean), ("texture", np.nanstd)):
        found = filtered(Filter(kind=kind, distance=200), values, 100)
        assert [found[10, 10], found[0, 0]] == pytest.approx(
            [figure(values[8:13, 8:13]), figure(values[:3, :3])], abs=1e-4
        )
    assert filtered(Filter(kind="slope"), 100.0 * np.indices((9, 9))[0], 100) == pytest.approx(45)


def test_kriging_matches_pykrige():
    points, values = np.split(np.array(PEERS["samples"]), [2], axis=1)
    rows_of = surface(points, values.ravel(), 99, 8, False, geochemistry.Variogram(nugget=0.2, sill=1.0, reach=6.0))
    np.testing.assert_allclose(rows_of(slice(0, 6)), PEERS["kriged"], atol=1e-6)


def test_a_variogram_is_recovered():
    random = np.random.default_rng(1)
    points = random.random((1200, 2)) * 100
    values = np.linalg.cholesky(np.exp(-3 * cdist(points, points) / 12) + 0.3 * np.eye(1200)) @ random.standard_normal(
        1200
    )
    found = geochemistry.fitted_variogram(points, values)
    assert (found.nugget, found.sill, found.reach) == pytest.approx((0.3, 1, 12), rel=0.35)


def test_components_are_those_of_the_centred_log_ratios():
    logs = np.random.default_rng(0).standard_normal((50, 5)) * np.arange(1, 6)
    expected = PCA().fit_transform(logs - logs.mean(axis=1, keepdims=True))[:, 1]
    np.testing.assert_allclose(geochemistry.principal_component(logs, 2)[0], expected, atol=1e-9)


@pytest.mark.parametrize("by", ["rock", "Survey"])
def test_levelling_takes_out_a_units_own_background(district, by):
    row, column = np.indices((50, 40)).reshape(2, -1) * 2
    units = district.rock[row, column]
    points = np.column_stack([WEST + 500 * column + 250, NORTH - 500 * row - 250])
    copper = units * np.exp(0.05 * np.random.default_rng(0).standard_normal(len(row)))
    samples = write_points(district.folder / "till.csv", points, Cu=copper, Survey=[f"s{unit}" for unit in units])
    study = district.study().with_layers(
        layer(samples, attribute="Cu", logarithm=True, level_by=by, interpolation="kriging")
    )
    values = evidence_of(study)[0].layers[-1].aligned.values[:]
    assert np.nanmax(values) / np.nanmin(values) < 1.5 < copper.max() / copper.min() / 8


def test_strikes_intersections_and_bends():
    lines = np.array(
        [shapely.LineString(each) for each in ([(0, 10), (10, 0)], [(0, 2), (12, 2)], [(12, 2), (20, 2), (20, 9)])]
    )
    assert structures.striking(segments_of(lines), 225, 10).tolist() == [[0, 10, 10, 0]]
    assert structures.intersections(lines).tolist() == [[8, 2, 8, 2]]
    assert structures.bends(lines, 20).tolist() == [[20, 2, 20, 2]]


def made(district, source, *steps):
    return evidence_of(district.study().with_layers(derived(source, "made", *steps)))[0].layers[-1].aligned.values[:]


def test_contacts_between_chosen_units(district):
    rock, sides = district.rock, []
    for row, column in np.ndindex(rock.shape):
        for down, right in ((0, 1), (1, 0)):
            if (
                row + down < 100
                and column + right < 80
                and {rock[row, column], rock[row + down, column + right]} == {7, 12}
            ):
                sides.append([(column + right, row + down), (column + 1, row + 1)])
    row, column = np.mgrid[:100:9, :80:7]
    expected = 500 * shapely.distance(shapely.points(column + 0.5, row + 0.5), shapely.MultiLineString(sides))
    np.testing.assert_allclose(
        made(district, "rock", Contacts(of=["7"], against=["12"]))[::9, ::7], expected, rtol=1e-4
    )


def test_units_are_grouped_reclassed_and_used_in_formulas(district):
    mafic = np.isin(district.rock, [3, 40])
    assert (made(district, "rock", Group(groups=["5 = 3 | 40", "1 = *"])) == 1 + 4 * mafic).all()
    found = made(district, "rock", Group(groups=["Mafic = 3|40"]), Calculate(formula='(value = "Mafic") * Gravity'))
    assert (found == mafic * district.gravity).all()


def test_formulas_that_name_each_other_are_refused(district):
    circle = [derived("gravity", name, Calculate(formula=other)) for name, other in ("ab", "ba")]
    with pytest.raises(InputError, match=r"'a'|'b'"):
        evidence_of(Study(layers=(layer(district.gravity_file), *circle)))


def test_an_element_that_is_often_undetected_does_not_become_the_first_component(district):
    grades = np.exp(np.random.default_rng(0).standard_normal((4, 60)))
    grades[3, ::2] = 0
    samples = write_points(
        district.folder / "till.csv", district.points, **dict(zip(["Cu", "Co", "Ni", "Zr"], grades, strict=True))
    )
    layers = [layer(samples, name, elements=name.split(), component=1) for name in ("Cu Co Ni", "Cu Co Ni Zr")]
    np.testing.assert_array_equal(*evidence_of(Study(layers=layers))[0].sample.values.T)
