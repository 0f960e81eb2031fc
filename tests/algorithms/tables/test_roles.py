import numpy as np
import pandas as pd
import pytest

from algorithms.errors import InputError
from algorithms.tables import Declare, Role, TableSource, load_table

VARIED = [(7 * row) % 31 + 0.5 for row in range(30)]
WHOLE = [int(value) for value in VARIED]
NAMES = ["a", "b", "c"] * 10


def roles_of(**columns):
    return load_table(TableSource.of_frame(pd.DataFrame(columns))).roles


@pytest.mark.parametrize(
    ("role", "values", "names"),
    [
        (Role.WELL, NAMES, ["HoleID", "BHID", "井号", "钻孔编号", "井名 (字符型)", "井名（字符型）"]),
        (Role.DEPTH, VARIED, ["Depth (m)", "SAMPFROM", "SAMPTO", "mFrom", "to_depth", "自", "至", "井深(米)"]),
        (Role.COORDINATE, VARIED, ["Easting", "XCOO", "YCOO", "X_UTM", "Xlocation", "YC", "ALT", "Lat_DD", "高程"]),
        (Role.COORDINATE, VARIED, ["centroid_x", "Y_centre", "XX", "Min elevation", "Lat.R", "lon_max"]),
        (Role.WEIGHT, VARIED, ["Recvd Wt.", "Sample weight (kg)", "权重"]),
        (Role.CODE, WHOLE, ["OCCUPATION_CD", "rock code", "岩性代码"]),
        (Role.IDENTIFIER, VARIED, ["sample_no", "DOCUMENT_NO", "样品编号", "gid", "ogc_fid", "Spot no."]),
        (Role.IDENTIFIER, range(30), ["n"]),
        (Role.MEASUREMENT, VARIED, ["Y", "Weight", "Bh", "Al", "Total", "Long axis", "Toc"]),
        (Role.CATEGORY, NAMES, ["rock", "ALT", "From"]),
        (Role.TEXT, [f"he fell off ladder {row}" for row in range(30)], ["story"]),
        (Role.DATE, ["01/02/2024", "03/04/2024"] * 15, ["when"]),
        (Role.DATE, [40_000 + value for value in WHOLE], ["ACCIDENT_DT"]),
    ],
)
def test_roles_follow_from_names_and_values(role, values, names):
    assert {name: roles_of(**{name: values, "Cu": VARIED})[name] for name in names} == dict.fromkeys(names, role)


def test_y_among_trace_elements_is_yttrium(cases):
    roles = load_table(TableSource.of(cases / "tables/yttrium_xy.csv")).roles
    assert (roles["x"], roles["y"], roles["Y"]) == (Role.COORDINATE, Role.COORDINATE, Role.MEASUREMENT)
    roles = roles_of(X=np.add(VARIED, 500_000), Y=VARIED, Zr=VARIED, Nb=VARIED)
    assert (roles["X"], roles["Y"]) == (Role.COORDINATE, Role.MEASUREMENT)


def test_eastings_and_northings_are_known_by_their_values():
    roles = roles_of(Ost=np.add(VARIED, 500_000), Nord=np.add(VARIED, 7_000_000), Si=np.add(VARIED, 300_000))
    assert list(roles.values()) == [Role.COORDINATE, Role.COORDINATE, Role.MEASUREMENT]


def test_the_user_has_the_last_word(source, cells):
    table = source("batch,Depth,rock\n001,1.5,a\n002,2.5,b\n")
    steps = Declare(column="batch", role="measurement"), Declare(column="depth", role="measurement", unit="FT")
    declared = load_table(table.then(*steps))
    assert cells(declared, "batch") == [1, 2] and cells(declared, "Depth") == [1.5, 2.5]
    assert (declared.role("Depth"), declared.units["Depth"]) == (Role.MEASUREMENT, "ft")
    with pytest.raises(InputError, match="'a' in row 1"):
        load_table(table.then(Declare(column="rock", role="measurement")))
