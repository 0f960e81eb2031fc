import pandas as pd
import pytest

from algorithms.tables import TableSource
from algorithms.tables.kinds import Kind, profile_columns

VARIED = [(7 * row) % 31 + 0.5 for row in range(30)]


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("HoleID", ["a", "b", "c"] * 10, Kind.GROUP),
        ("井号", ["a", "b", "c"] * 10, Kind.GROUP),
        ("Depth (m)", VARIED, Kind.DEPTH),
        ("Easting", VARIED, Kind.COORDINATE),
        ("Y", VARIED, Kind.MEASUREMENT),
        ("sample_no", VARIED, Kind.IDENTIFIER),
        ("n", range(30), Kind.IDENTIFIER),
        ("story", [f"he fell off ladder {row}" for row in range(30)], Kind.FREE_TEXT),
        ("when", ["01/02/2024", "03/04/2024"] * 15, Kind.DATE),
        ("CO2", [0] * 30, Kind.CONSTANT),
        ("PE", [*VARIED[:5], *[None] * 25], Kind.MOSTLY_EMPTY),
        ("rock", ["a", "b"] * 15, Kind.CATEGORY),
    ],
)
def test_kinds(name, values, kind):
    assert profile_columns(TableSource.of_frame(pd.DataFrame({name: values, "Cu": VARIED})))[name].kind is kind
