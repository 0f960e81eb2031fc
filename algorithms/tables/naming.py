"""The kinds of column, and what a column's name says of its kind."""

import re
from enum import Enum

from algorithms.tables.table import folded


class Kind(Enum):
    """The value is the reason shown when such a column starts switched off."""

    MEASUREMENT = "a measurement"
    CATEGORY = "a category"
    IDENTIFIER = "an identifier"
    GROUP = "a well, hole or site"
    DEPTH = "a depth"
    COORDINATE = "a coordinate"
    DATE = "a date"
    FREE_TEXT = "free text"
    CONSTANT = "constant"
    MOSTLY_EMPTY = "mostly empty"


_SUFFIX = r"( ?(id|no|nr|num|number|name|code))?"
_UNIT = r"( (m|ft|km|deg|dd|mrt|mkb|rkb))?"
_NAMED = {
    Kind.GROUP: rf"(well|wellbore|hole|drill ?hole|bore ?hole|bh|dh|site|station|uwi){_SUFFIX}"
    "|井|井号|井名|钻孔|孔号|钻孔号|站点",
    Kind.DEPTH: rf"(.* )?(depth|dept)( .*)?|(md|tvd|tvdss|from|to|top|base|bottom){_UNIT}|.*(深度|井深|顶深|底深).*",
    Kind.COORDINATE: rf"(x|y|z|[xyz] ?(loc|coord)|(utm|mga|coord) ?[xyen]|lat|lon|long|lng|rl|east|north){_UNIT}"
    r"|(.* )?(latitude|longitude|easting|northing)( .*)?|经度|纬度|.*坐标.*",
    Kind.IDENTIFIER: r"(.* )?(id|uuid)|(case|sample|row|record|object)id|fid|index|no|nr|#|row|serial|code|reference"
    rf"|(sample|specimen|record|case|lab|reference|accident|row){_SUFFIX}|.*(编号|序号|样号|样品号)",
}


def words_of(name: str) -> str:
    """'top m' for Top_m, 'hole id' for HoleID."""
    spaced = folded(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name))
    return " ".join(re.sub(r"[_\W]+", " ", spaced).split()) or name


def kind_by_name(name: str) -> Kind | None:
    return next((kind for kind, pattern in _NAMED.items() if re.fullmatch(pattern, words_of(name))), None)
