import numpy as np
import pyogrio
import pytest
import rasterio
import shapely
from scipy import ndimage

from algorithms.errors import InputError
from algorithms.prospectivity import Targeting, analyse, features, maps_of, write_map, write_results, write_targets
from algorithms.prospectivity.grid import fields as tiles
from algorithms.prospectivity.grid.fields import halved
from tests.algorithms.prospectivity.district import CRS, NORTH, WEST, write_vectors


def everything(result, key):
    return maps_of(result)[key].read(slice(0, 100), slice(0, 80))


@pytest.mark.parametrize("top", [1.5, 12, 40])
def test_targets_are_the_connected_best_cells_across_strips(district, monkeypatch, top):
    monkeypatch.setattr(tiles, "STRIP_CELLS", 400)
    result = analyse(district.study(targets=Targeting(top=top, spaced=False)))
    logit, ranks, table = result.posterior.scores.logit[:], result.targets.pyramid[0][:], result.targets.table
    assert (ranks > 0).mean() == pytest.approx(top / 100, abs=0.001) and logit[ranks > 0].min() > logit[
        ranks == 0
    ].max()
    labels, count = ndimage.label(ranks > 0, np.ones((3, 3)))
    order = [labels[ranks == rank][0] for rank in range(1, count + 1)]
    assert len(table) == count and (np.diff(ndimage.maximum(logit, labels, order)) <= 0).all()
    assert all(((labels == label) == (ranks == rank)).all() for rank, label in enumerate(order, 1))
    assert table["Area (km²)"].tolist() == pytest.approx([(labels == label).sum() / 4 for label in order])
    for row in table[table["Deposits"] == 0].itertuples():
        centres = result.grid.to_map(result.grid.centres(np.flatnonzero(ranks == row.Rank)))
        assert row[6] == pytest.approx(np.hypot(*(centres[:, None] - district.points).T).min() / 1000)


def test_percentiles_are_ranks_of_area(district):
    result = analyse(district.study())
    logit = result.posterior.scores.logit[:].ravel()
    expected = 100 * np.searchsorted(np.sort(logit), logit, "right") / logit.size
    assert np.abs(everything(result, "percentile").ravel() - expected).mean() < 0.02


def test_limits_change_the_targets_but_not_the_model(district):
    halves = [shapely.box(WEST + left, NORTH - 50_000, WEST + left + 10_000, NORTH) for left in (0, 10_000)]
    tiny, far = shapely.box(WEST + 10, NORTH - 20, WEST + 20, NORTH - 10), shapely.box(0, 0, 9, 9)
    held = features(
        write_vectors(district.folder / "held.gpkg", [*halves, tiny, far], Name=["E1", "E2", "tiny", "far"])
    )
    free = analyse(district.study())
    result = analyse(district.study(targets=Targeting(top=20, away=1200, smallest=1, tenements=held)))
    table, score = result.targets.table, everything(result, "posterior")
    assert result.posterior is free.posterior and len(table)
    assert not result.targets.pyramid[0][:, 40:].any()
    assert table["Nearest (km)"].min() >= 1.2 and table["Area (km²)"].min() >= 1
    means = result.parcels.table.set_index("Name")["Mean score"]
    assert means[["E1", "E2", "tiny"]].tolist() == pytest.approx(
        [score[:, :20].mean(), score[:, 20:40].mean(), score[0, 0]], 1e-4
    )
    assert np.isnan(means["far"]) and means.dropna().is_monotonic_decreasing


def test_exports_are_placed_correctly(district, tmp_path, monkeypatch):
    monkeypatch.setattr(tiles, "STRIP_CELLS", 400)
    result = analyse(district.study())
    write_results(result, tmp_path)
    table = result.targets.table.head(50)
    with rasterio.open(tmp_path / "posterior.tif") as written, rasterio.open(district.gravity_file) as given:
        assert (written.crs, written.transform, written.nodata) == (given.crs, given.transform, -9999)
        assert written.block_shapes == [(256, 256)]
        assert [value for (value,) in written.sample(table[["X", "Y"]].to_numpy())] == pytest.approx(
            table["Best score"], 1e-5
        )
    about, _, binary, _ = pyogrio.raw.read(tmp_path / "targets.gpkg")
    shapes = shapely.from_wkb(binary)
    assert about["crs"] == CRS and shapely.is_valid(shapes).all()
    assert shapely.contains_xy(shapes, table["X"], table["Y"]).all()
    assert shapely.area(shapes) / 1e6 == pytest.approx(table["Area (km²)"])


def test_no_targets_is_said_and_still_exports(district, tmp_path):
    result = analyse(district.study(targets=Targeting(away=1e6)))
    write_targets(result, tmp_path / "none.gpkg")
    assert pyogrio.read_info(tmp_path / "none.gpkg")["features"] == 0
    assert any("No target is left" in notice.text for notice in result.notices)


def test_an_overview_keeps_a_single_high_cell():
    values = np.full((5, 7), np.nan)
    values[4, 6], values[0, :2] = 9, (1, 2)
    assert np.nan_to_num(halved(values)).tolist() == [[2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 9]]


def test_no_export_replaces_an_input(district):
    result = analyse(district.study())
    with pytest.raises(InputError, match="one of the input files"):
        write_map(result, "posterior", district.gravity_file)
    with pytest.raises(InputError, match="one of the input files"):
        write_targets(result, district.deposits_file)


def test_a_class_layer_is_exported_with_its_own_codes(district, tmp_path):
    write_map(analyse(district.study()), "layer:rock", tmp_path / "aligned.tif")
    with rasterio.open(tmp_path / "aligned.tif") as written:
        assert (written.read(1) == district.rock).all()
