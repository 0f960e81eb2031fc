"""The curves of a LAS well log."""

import io
import logging
import warnings

import lasio

from algorithms.errors import InputError
from algorithms.io.sheet import Sheet, check_shape, text_cells

# lasio logs remarks on well-formed files too, and they would otherwise go to the user's console.
logging.getLogger("lasio").addHandler(logging.NullHandler())


def read_well_log(name: str, text: str) -> Sheet:
    """The curves, after a column that names the well."""
    try:
        with warnings.catch_warnings(action="ignore"):
            # Given a string, lasio would take it for a path or a web address.
            log = lasio.read(io.StringIO(text, newline=None), mnemonic_case="preserve", ignore_header_errors=True)
        curves = {curve.mnemonic: curve for curve in log.curves}
        columns = [text_cells(curve.data) for curve in curves.values()]
    except Exception as error:  # lasio raises whatever its parsing runs into.
        reason = str(error).strip().splitlines() or [type(error).__name__]
        raise InputError(
            f"Cannot read '{name}' as a LAS log: {reason[-1][:150]}. Check its ~C and ~A sections."
        ) from None
    if not columns or not len(columns[0]):
        raise InputError(f"'{name}' has no data in its ~A section.")
    check_shape(name, len(columns[0]), len(columns))
    header = {item.mnemonic.upper(): str(item.value).strip() for item in log.well}
    well = header.get("WELL") or header.get("UWI") or name.rsplit(".", 1)[0]
    units = {mnemonic: curve.unit for mnemonic, curve in curves.items() if curve.unit.strip("_")}
    return Sheet([text_cells([well] * len(columns[0])), *columns], ["Well", *curves], units)
