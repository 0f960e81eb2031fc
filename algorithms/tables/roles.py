"""What each column is for, judged from its name, its values and its neighbours."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.names import folded, words_of
from algorithms.tables.analytes import names_an_analyte
from algorithms.tables.options import Role
from algorithms.tables.reading.dates import look_like_dates
from algorithms.tables.units import is_content, split_unit

FEW_VALUES = 12
VALUES_JUDGED = 4_000
UNBROKEN_COUNT = 0.9
SURVEY_WEIGHT_SPREAD = 100
"""A person or a vehicle has a weight too, but never one this many times the usual."""
PROJECTED_RANGE = (1e5, 5e7)
SERIAL_DATES = (10_000, 80_000)


class Axis(StrEnum):
    EAST = "east"
    NORTH = "north"
    LONGITUDE = "longitude"
    LATITUDE = "latitude"


_PLANE = (Axis.EAST, Axis.NORTH)
_NUMBERED = r"( ?(id|no|nr|num|number|name|code))?"
_DATUM = r"(utm|mga|amg|gda|agd|nad|wgs|sad|sirgas|etrs|ed|bng|nztm|cgcs)[ z\d]*"
_SYSTEM = rf"(point|coords?|cent(roid|er|re)?|grid|collar|mid|local|gps|ddh|map|({_DATUM}){{1,2}}(zone ?\d+)?)"
_AFTER_AXIS = rf" ?(c|coo\w*|loc\w*|collar|proj|cent(roid|er|re)?|{_DATUM}\w?)( .*)?"
_AXES = {
    Axis.EAST: rf"xx?|(\w+ )?(east(ing)?|l?este)( .*)?|est|rechtswert|x{_AFTER_AXIS}"
    rf"|{_SYSTEM} ?[xe]|e {_DATUM}.*|[x横东]坐标|坐标 ?x",
    Axis.NORTH: rf"yy?|(\w+ )?(north(ing)?|norte|nord|hochwert)( .*)?|y{_AFTER_AXIS}"
    rf"|{_SYSTEM} ?[yn]|n {_DATUM}.*|[y纵北]坐标|坐标 ?y",
    Axis.LONGITUDE: r"(\w+ )?longitude?( .*)?|((dd|gps|dec|site|collar) ?)?d?(lon|long|lng)"
    r"( ?(dd|deg\w*|dec\w*|dms|[dew]|wgs.*|gda.*|nad.*))?|(经度|东经)( ?度)?",
    Axis.LATITUDE: r"(\w+ )?latitude?( .*)?|((dd|gps|dec|site|collar) ?)?d?lat"
    r"( ?(dd|deg\w*|dec\w*|dms|[dns]|wgs.*|gda.*|nad.*))?|(纬度|北纬)( ?度)?",
}
_BOUND = "(min|max|mean|avg|r|round(ed)?)"
_HEIGHT = (
    rf"z|z ?(c|coo\w*|loc\w*|utm|collar)|{_SYSTEM} ?(z|rl)|rl|alt|({_BOUND} )?(altitude|elev(ation)?)( {_BOUND})?"
    "|.*(高程|标高|海拔|坐标).*"
)
_BOUNDS = rf"{_BOUND} (lat|long?)|(lat|long?) {_BOUND}"
_INTERVAL = r"(samp|sample|geol|lith|int|interval|hole|m|ft)? ?"
_TOP = re.compile(rf"(.* )?(tops?|from|start)( .*)?|{_INTERVAL}from|depthfrom|自|从|.*[顶起].*")
_BASE = re.compile(rf"(.* )?(base|bottom|bot|to|end|stop)( .*)?|{_INTERVAL}to|depthto|至|到|.*[底止].*")
_NAMED = {
    Role.WELL: rf"(well|wellbore|hole|drill ?hole|bore ?hole|bh|dh|ddh|site|station|uwi){_NUMBERED}"
    "|井|井号|井名|(钻孔|孔|钻井|工程|站点)(编号|名称|号|名)|钻孔|站点",
    Role.DEPTH: rf"(.* )?(depth|dept)( .*)?|(md|tvd|tvdss|top|base|bottom|{_INTERVAL}(from|to)|depth(from|to))"
    r"( (m|ft|md|tvd|mrt|mkb|rkb))?|自|至|从|到|起|止|.*(深度|井深|孔深|顶深|底深|顶界|底界).*",
    Role.COORDINATE: "|".join([*_AXES.values(), _HEIGHT, _BOUNDS]),
    Role.WEIGHT: r"(recvd|recd|rcvd|received|sample|samp|survey|sampling|case|declustering)"
    r" ?(wt|wgt|wght|weight|mass)( .*)?"
    r"|wgt|wght|wei ?21|wtkg|.*权重.*|样重|样品重量",
    Role.CODE: r".* (cd|code)|.*(代码|编码|代号)",
    Role.IDENTIFIER: r"(.* )?(id|uuid)|(case|sample|samp|row|record|object|global)id|(ogc )?fid|[go]id"
    r"|index|no|nr|#|row|code|(ref|paper|study|deposit|spot|point|analysis|grain|batch|run) ?(no|nr|num|number)"
    rf"|(sample|samp|specimen|record|case|lab|reference|accident|row|serial|document|doc|report){_NUMBERED}"
    r"|.* (doc|serial|ref) no|.*(编号|序号|样号|样品号)",
    Role.DATE: r"(.* )?(date|dt)|date .*|.*日期",
}


def plain_name(name: str) -> str:
    """The words of a name without its unit or a remark in brackets: '井名' for '井名 (字符型)'."""
    return words_of(re.sub(r"(?<=\S)\s*[(\[（].*[)\]）]$", "", split_unit(name)[0]))


def role_by_name(name: str) -> Role | None:
    words = plain_name(name)
    return next((role for role, pattern in _NAMED.items() if re.fullmatch(pattern, words)), None)


def axis_of(name: str) -> Axis | None:
    words = plain_name(name)
    # 'Longitude east' is a longitude.
    return next((axis for axis in reversed(Axis) if re.fullmatch(_AXES[axis], words)), None)


def names_a_top(name: str) -> bool:
    return bool(_TOP.fullmatch(plain_name(name)))


def names_a_base(name: str) -> bool:
    return bool(_BASE.fullmatch(plain_name(name))) and not names_a_top(name)


def counts_rows(values: pd.Series[Any]) -> bool:
    """A running number, which names a row's place and not its sample. Some rows may have been deleted since."""
    first = values.dropna().iloc[:VALUES_JUDGED]
    if first.dtype.kind != "f" or len(first) < 2:
        return False
    steps = np.diff(first.to_numpy())
    return bool(np.all(steps >= 1) and np.mean(steps == 1) >= UNBROKEN_COUNT)


def judge_roles(frame: pd.DataFrame, units: Mapping[str, str], numeric: Iterable[str] = ()) -> dict[str, Role]:
    """`numeric` names the columns of numbers that are held as text for the sake of a few stray cells."""
    some = frame.iloc[:: max(1, len(frame) // VALUES_JUDGED)]
    numbers = {name: _numbers(some[name]) for name in frame.columns if frame[name].dtype.kind == "f" or name in numeric}
    roles = {}
    for name in frame.columns:
        if name in numbers:
            roles[name] = _role_of_numbers(name, frame[name], numbers[name])
        else:
            roles[name] = _role_of_text(name, frame[name])
    free = {name: numbers[name] for name in numbers if roles[name] is Role.MEASUREMENT and len(numbers[name])}
    places = _unnamed_places(free, frame, units)
    return roles | dict.fromkeys(places, Role.COORDINATE)


def _numbers(values: pd.Series[Any]) -> Floats:
    if values.dtype.kind != "f":
        values = pd.to_numeric(values.astype(object), errors="coerce")
    numbers = values.to_numpy(dtype=float)
    return np.asarray(numbers[np.isfinite(numbers)])


def _role_of_numbers(name: str, column: pd.Series[Any], values: Floats) -> Role:
    named, distinct = role_by_name(name), len(np.unique(values))
    whole, varied = bool(np.all(values == np.round(values))), distinct > FEW_VALUES or distinct == len(values)
    if not len(values):
        return Role.MEASUREMENT
    # Haworth's balance, Bh, is no borehole.
    if named is Role.WELL and (whole or distinct < len(values) / 2):
        return named
    if named in (Role.DEPTH, Role.WEIGHT) or (named is Role.CODE and whole):
        return named
    # A vertical well's coordinates take few values, but not small whole ones, as a graded ALT does.
    graded = whole and distinct <= FEW_VALUES and np.abs(values).max() <= FEW_VALUES
    if named is Role.COORDINATE and plain_name(name) not in ("x", "y", "z") and not graded:
        return named
    if named is Role.IDENTIFIER:
        return named if varied else Role.CODE
    if named is Role.DATE and column.dtype.kind != "f":
        return named
    if named is Role.DATE and values.min() > SERIAL_DATES[0] and (values.max() < SERIAL_DATES[1] or whole):
        return named
    weighs = re.search("weight|wgt", folded(name)) and column.dtype.kind == "f"
    if weighs and column.max() > SURVEY_WEIGHT_SPREAD * np.median(values) > 0:
        return Role.WEIGHT
    return Role.IDENTIFIER if whole and distinct > FEW_VALUES and counts_rows(column) else Role.MEASUREMENT


def _role_of_text(name: str, column: pd.Series[Any]) -> Role:
    if column.dtype.kind == "M":
        return Role.DATE
    named, present = role_by_name(name), column.dropna()
    texts, distinct = list(map(str, present.iloc[:200])), present.nunique()
    if look_like_dates(texts[:50]) or (named is Role.DATE and distinct > FEW_VALUES):
        return Role.DATE
    if named is Role.WELL:
        return named
    if named is Role.IDENTIFIER and (distinct > FEW_VALUES or distinct == len(present)):
        return named
    if distinct > FEW_VALUES and distinct > len(present) / 2:
        wordy = np.mean([text.count(" ") for text in texts]) >= 2
        return Role.TEXT if wordy else Role.IDENTIFIER
    return Role.CODE if named is Role.CODE else Role.CATEGORY


def _unnamed_places(numbers: dict[str, Floats], frame: pd.DataFrame, units: Mapping[str, str]) -> list[str]:
    """Coordinates that their names do not settle: X, Y and Z, or two neighbours that hold eastings and northings."""
    position = {name: at for at, name in enumerate(frame.columns)}
    projected = [
        name
        for name in numbers
        if _looks_projected(numbers[name])
        and not is_content(units.get(name, ""))
        and (len(name) == 1 or not names_an_analyte(name))
    ]
    named = [name for name in frame.columns if name not in numbers and axis_of(name) in _PLANE]
    partners = projected + named if len(named) == 1 else projected
    places = [name for name in projected if any(abs(position[name] - position[other]) == 1 for other in partners)]
    xs, ys, zs = ([name for name in numbers if plain_name(name) == letter] for letter in "xyz")
    if not xs or not ys:
        return places + [name for name in xs if name in projected]
    x = xs[0]
    y = min(ys, key=lambda name: abs(position[name] - position[x]))
    among_elements = sum(map(names_an_analyte, frame.columns)) > len(ys) + 1
    unlike_x = abs(position[y] - position[x]) > 1 or (x in projected and np.median(numbers[y]) < PROJECTED_RANGE[0])
    if (among_elements and unlike_x) or (is_content(units.get(y, "")) and units.get(x) != units[y]):
        return [*places, x]
    varied = all(len(np.unique(numbers[name])) > min(FEW_VALUES, len(numbers[name]) - 1) for name in (x, y))
    return [*places, x, y, *zs[:1]] if varied or x in projected else places


def _looks_projected(values: Floats) -> bool:
    """Large numbers that differ by little."""
    if values.max() <= PROJECTED_RANGE[0]:
        return False
    low, middle, high = np.quantile(values, (0.05, 0.5, 0.95))
    return bool(PROJECTED_RANGE[0] < low < high < PROJECTED_RANGE[1] and high - low < 0.5 * middle)
