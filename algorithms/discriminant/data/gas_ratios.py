"""Mud-gas ratios, written out for the columns that a table has (Hu et al. 2014; Haworth et al. 1985; Pixler 1969)."""

import re
from dataclasses import dataclass
from typing import Literal

from algorithms.discriminant.study import Derived, Variables
from algorithms.errors import InputError
from algorithms.names import find_name, folded
from algorithms.phrases import listed
from algorithms.tables import Table
from algorithms.tables.steps.formula_syntax import quote
from algorithms.tables.units import factor_between, split_unit

Preset = Literal["paper", "haworth", "pixler"]

PRESETS: dict[Preset, str] = {"paper": "Hu, Chen and Huang", "haworth": "Haworth", "pixler": "Pixler"}
FLOOR_PPM = 10.0

_SPELLINGS = {
    "C1": "c1|ch4|methane|meth|甲烷",
    "C2": "c2|c2h6|ethane|eth|乙烷",
    "C3": "c3|c3h8|propane|prop|prp|丙烷",
    "iC4": "i ?c4|c4i|i(so)? ?butane|ibut|[异異]丁烷",
    "nC4": "n ?c4|c4n|n(or|ormal)? ?butane|nbut|正丁烷",
    "C4": "c4|butane|丁烷",
    "iC5": "i ?c5|c5i|i(so)? ?penth?ane|ipen|[异異]戊烷",
    "nC5": "n ?c5|c5n|n(or|ormal)? ?penth?ane|npen|正戊烷",
    "C5": "c5|pentane|戊烷",
    "Cb": "cb|background|bg|(全[烃烴])?(背景值|基值)",
    "TC": "tc|tg|tgas|total ?gas|gas avg|^gas$|全[烃烴]",
    "ROPn": "rop ?n|[盖蓋][层層][钻鑽][时時]",
    "ROPs": "rop ?s|[储儲][层層][钻鑽][时時]",
}
_UNIT_OF = {"TC": "TC", "Cb": "TC", "ROPn": "ROPn", "ROPs": "ROPn"}
"""The measurement whose unit each is put in; methane for the rest."""
_FORMULAS: dict[Preset, dict[str, str]] = {
    "paper": {
        "ROPn/s": "{ROPn} / {ROPs}",
        "Kc": "{TC} / {Cb}",
        "C23": "{C2} / {C3}",
        "niC4": "{nC4} / {iC4}",
        "Wetness": "({C2} + {C3} + {C4}) / {C1}",
        "Balance": "({C1} + {C2}) / ({C3} + {C4})",
    },
    "haworth": {
        "Wh": "100 * ({C2} + {C3} + {C4} + {C5}) / ({C1} + {C2} + {C3} + {C4} + {C5})",
        "Bh": "({C1} + {C2}) / ({C3} + {C4} + {C5})",
        "Ch": "({C4} + {C5}) / {C3}",
    },
    "pixler": {f"C1/{heavy}": f"{{C1}} / {{{heavy}}}" for heavy in ("C2", "C3", "C4", "C5")},
}


@dataclass(frozen=True)
class Matched:
    derived: tuple[Derived, ...]
    lacking: tuple[str, ...]
    """The measurements for want of which some of the preset's ratios were left out."""


def gas_columns(table: Table) -> dict[str, str]:
    """The column that holds each measurement: of those that name it and no other, the shortest."""
    found: dict[str, str] = {}
    for column in sorted(filter(table.is_numeric, table.columns), key=len):
        words = re.sub(r"[\W_]+", " ", folded(split_unit(column)[0])).strip()
        named = []
        for gas, spellings in _SPELLINGS.items():
            words, hits = re.subn(rf"(?<![a-z0-9])({spellings})(?![a-z0-9])", " ", words)
            named += [gas] * bool(hits)
        if len(named) == 1 or named == ["Cb", "TC"]:
            found.setdefault(named[0], column)
    return found


def drilling_rate(table: Table) -> str | None:
    named = (
        name
        for name in table.columns
        if re.search(r"^rop|rate of pen|drill\w* (rate|time)|[钻鑽][时時速]", folded(name))
    )
    return next((name for name in named if table.frame[name].dtype.kind == "f"), None)


def match_preset(preset: Preset, table: Table) -> Matched:
    columns = gas_columns(table)
    terms = {gas: _term(table, column, columns.get(_UNIT_OF.get(gas, "C1"))) for gas, column in columns.items()}
    derived, lacking = [], []
    for total in ("C4", "C5"):
        if f"i{total}" in terms and f"n{total}" in terms:
            terms[total] = f"({terms[f'i{total}']} + {terms[f'n{total}']})"
    if preset == "paper" and "TC" in terms and "Cb" not in terms:
        derived.append(Derived(name="Cb", formula=terms["TC"], background=True))
        terms["Cb"] = "Cb"
    for name, formula in _FORMULAS[preset].items():
        absent = [gas for gas in re.findall(r"\{(\w+)\}", formula) if gas not in terms]
        lacking += absent
        if not absent:
            derived.append(
                Derived(
                    name=name,
                    formula=formula.format_map(terms),
                    zero_denominator=1.0 if preset == "paper" else None,
                    gas=None if name == "ROPn/s" else columns.get("C1"),
                )
            )
    return Matched(tuple(derived), tuple(dict.fromkeys(lacking)))


def with_preset(variables: Variables, preset: Preset, table: Table) -> Variables:
    """Add the ratios that the table allows. The first preset also sets the gas floor, if methane's unit is stated.

    Parameters
    ----------
    variables : Variables
        The settings to add to.
    preset : Preset
        Whose ratios: "paper", "haworth" or "pixler".
    table : Table
        The table whose gas columns they use.

    Returns
    -------
    Variables
        A copy with the ratios as derived variables.
    """
    matched = match_preset(preset, table)
    if not matched.derived:
        raise InputError(
            "The ratios of {preset} need columns for {lacking}, which '{name}' does not seem to have. If they go by "
            "other names, derive the ratios by formula.",
            preset=PRESETS[preset],
            lacking=listed(matched.lacking, 9),
            name=table.name,
        )
    taken = [*table.columns, *(derived.name for derived in variables.derived)]
    added = tuple(derived for derived in matched.derived if find_name(derived.name, taken) is None)
    floor = variables.gas_floor
    if not floor and not any(derived.gas for derived in variables.derived):
        unit = table.units.get(gas_columns(table).get("C1", ""))
        floor = FLOOR_PPM * (factor_between("ppm", unit) or 0) if unit else 0.0
    return variables.edit(derived=variables.derived + added, gas_floor=floor)


def _term(table: Table, column: str, model: str | None) -> str:
    """The column in a formula, converted to the unit of the column `model`."""
    own, unit = table.units.get(column, ""), table.units.get(model or "", "")
    factor = factor_between(own, unit)
    if factor is None:
        raise InputError(
            "'{column}' is in {own} and '{model}' in {unit}, so no ratio can be made of them. Correct a unit (--unit).",
            column=column,
            own=own,
            model=model,
            unit=unit,
        )
    if factor == 1:
        return quote(column)
    return f"({quote(column)} * {factor:.12g})" if factor > 1 else f"({quote(column)} / {1 / factor:.12g})"
