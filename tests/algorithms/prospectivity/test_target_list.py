import numpy as np
import pandas as pd
import pyogrio
import pyproj
import pytest
import shapely
from scipy.spatial.distance import cdist, pdist

from algorithms.cache import forget_stages
from algorithms.prospectivity import analyse, features, write_targets
from algorithms.prospectivity.grid import fields
from algorithms.prospectivity.targets import finding
from tests.algorithms.prospectivity.district import CRS, write_points


@pytest.mark.parametrize("most_pieces", [300_000, 400], ids=["by cells", "by squares"])
def test_targets_are_spaced_peaks_that_share_out_their_belts(district, monkeypatch, most_pieces):
    monkeypatch.setattr(finding, "MOST_PIECES", most_pieces)
    monkeypatch.setattr(fields, "STRIP_CELLS", 880)
    forget_stages()
    study = district.study().edit_at("targets.top", 15)
    spaced, whole = analyse(study).targets, analyse(study.edit_at("targets.spaced", False)).targets
    areas = spaced.table.groupby("Belt")["Area (km²)"].sum()
    assert areas.tolist() == whole.table["Area (km²)"].tolist() and len(spaced.table) > 2 * len(whole.table)
    reach = 500 * np.sqrt(8000) / 40
    assert pdist(spaced.table.loc[spaced.table["Belt"] == 1, ["X", "Y"]]).min() > reach
    assert (spaced.boxes[:, 2:] - spaced.boxes[:, :2]).max() <= 2 * reach + (500 if most_pieces > 400 else 1500)
    forget_stages()


def test_targets_are_exported_in_the_chosen_system_with_their_notes(district, tmp_path):
    named = write_points(tmp_path / "named.csv", district.points, Name=[f"Reef {at}" for at in range(60)])
    study = district.study(deposits=features(named)).edit_at("targets.crs", "EPSG:32749")
    first = analyse(study)
    result = analyse(first.noting(study, 1, "Name", "<Hill> & dale").edit_at("targets.top", 8))
    peaks = result.targets.table[["X", "Y"]].to_numpy()[:50]
    for ending in ("csv", "gpkg", "kml", "gpx"):
        write_targets(result, tmp_path / f"t.{ending}")
    table = pd.read_csv(tmp_path / "t.csv")
    for crs, columns in (("EPSG:32749", ["X", "Y"]), ("EPSG:4326", ["Longitude", "Latitude"])):
        expected = pyproj.Transformer.from_crs(CRS, crs, always_xy=True).transform(*peaks.T)
        np.testing.assert_allclose(table[columns].T, expected, rtol=1e-8)
    apart, nearest = cdist(peaks, district.points), table["Nearest deposit"].str.removeprefix("Reef ").astype(int)
    assert apart[np.arange(len(peaks)), nearest].tolist() == apart.min(axis=1).tolist()
    assert "gravity" in table["Why"][0]
    (row,) = np.flatnonzero(table["Name"].notna())
    assert peaks[row].tolist() == first.targets.table.loc[1, ["X", "Y"]].tolist()
    outlines = shapely.from_wkb(pyogrio.raw.read(tmp_path / "t.gpkg")[2])
    assert shapely.contains_xy(outlines, table["X"], table["Y"]).all()
    for ending in ("kml", "gpx"):
        _, _, points, fields = pyogrio.raw.read(tmp_path / f"t.{ending}", layer="waypoints")
        assert shapely.from_wkb(points)[row].y == pytest.approx(table["Latitude"][row])
        assert "<Hill> & dale" in [field[row] for field in fields]
