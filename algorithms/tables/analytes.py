"""Knowing an element, oxide, ion or gas by the name of its column."""

import re

from algorithms.names import folded
from algorithms.tables.units import is_content, split_unit

_ELEMENTS = (
    "li|be|b|c|n|f|na|mg|al|si|p|s|cl|k|ca|sc|ti|v|cr|mn|fe|co|ni|cu|zn|ga|ge|as|se|br|rb|sr|y|zr|nb|mo|ru|rh|pd|ag|"
    "cd|in|sn|sb|te|i|cs|ba|la|ce|pr|nd|sm|eu|gd|tb|dy|ho|er|tm|yb|lu|hf|ta|w|re|os|ir|pt|au|hg|tl|pb|bi|th|u"
)
_OTHERS = "loi|hco3|nh4|h2s|[in]?c[1-5]|金|银|铜|铅|锌|钼|钨|砷|锑"
_ISOTOPE = rf"\d{{1,3}}(?!.$)({_ELEMENTS})|(?!.\d)({_ELEMENTS})\d{{2,3}}"
_ANALYTE = re.compile(rf"t?({_ELEMENTS})(\d?o\d?t?)?\d?|{_ISOTOPE}|{_OTHERS}")
_SIGNED = re.compile(r"δ|∆|ε|delta|\beps|\bd\d|\b(log|ln|lg|clr|alr|ilr)|log10|resid|score|diff|anom|change|err|bal")


def names_an_analyte(name: str) -> bool:
    """True for Au, SiO2, Ca2+ and Au_FA50. After a lone letter only a unit may follow: 'N samples' is no nitrogen."""
    first, *rest = re.findall(r"[^\W_]+", folded(split_unit(name)[0])) or [""]
    return bool(_ANALYTE.fullmatch(first)) and not (rest and (len(first) == 1 or first in ("in", "as", "be", "re")))


def holds_contents(name: str, unit: str, among_analytes: bool) -> bool:
    """Whether the column measures how much there is of something, which cannot be negative."""
    if _SIGNED.search(folded(name).replace("_", " ")):
        return False
    if unit:
        return is_content(unit) and (unit != "%" or names_an_analyte(name) or among_analytes)
    return names_an_analyte(name) and (among_analytes or len(name) > 1)
