"""The classification functions written out: as a table, as equations and as spreadsheet formulas."""

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.discriminant.result import Result
from algorithms.discriminant.rules.bayes import QuadraticRule, Rule
from algorithms.discriminant.rules.model import FittedStage
from algorithms.errors import LimitError
from algorithms.io.table_writing import table_text
from algorithms.messages import heading, tr

LONGEST_SPREADSHEET_FORMULA = 8_192


def terms_of(rule: Rule) -> tuple[list[tuple[int, ...]], Floats]:
    """The variables multiplied in each term (none for the constant), and the (terms, g) coefficients."""
    means, variables = rule.scatter.means[:, rule.variables], rule.variables.tolist()
    terms: list[tuple[int, ...]] = [(), *((variable,) for variable in variables)]
    if not isinstance(rule, QuadraticRule):
        slopes = rule.pooled.whitener @ (rule.pooled.whitener.T @ means.T)
        return terms, np.vstack([np.log(rule.priors) - (means.T * slopes).sum(axis=0) / 2, slopes])
    first, second = np.triu_indices(len(variables))
    precisions = np.array([metric.whitener @ metric.whitener.T for metric in rule.metrics])
    slopes = np.einsum("kij,kj->ik", precisions, means)
    products = (precisions[:, first, second] * np.where(first == second, -0.5, -1.0)).T
    terms += [(variables[a], variables[b]) for a, b in zip(first, second, strict=True)]
    return terms, np.vstack([rule.constants - (means.T * slopes).sum(axis=0) / 2, slopes, products])


def function_table(result: Result, node: FittedStage) -> pd.DataFrame:
    terms, coefficients = terms_of(node.rule)
    labels = [" × ".join(map(result.sample.encoding.label, term)) or tr("Constant") for term in terms]
    return pd.DataFrame(coefficients, pd.Index(labels, name=heading("Term")), result.branch_names(node))


def equations(result: Result, node: FittedStage) -> str:
    """A line for each class. The largest score wins."""
    table, lines = function_table(result, node), []
    for name, column in zip(table.columns, table.to_numpy().T, strict=True):
        later = zip(table.index[1:], column[1:], strict=True)
        terms = "".join(f" {'-' if value < 0 else '+'} {abs(value):.10g} × {term}" for term, value in later)
        lines.append(f"Score({name}) = {column[0]:.10g}{terms}")
    return "\n".join(lines)


def spreadsheet(result: Result, node: FittedStage) -> str:
    """Two tab-separated rows to paste at A1: headings, then a training sample with formulas to fill down."""
    from xlsxwriter.utility import xl_col_to_name as letter

    encoding, names = result.sample.encoding, result.branch_names(node)
    inputs = encoding.inputs(node.rule.variables.tolist())
    cells = {variable: f"{letter(position)}2" for position, variable in enumerate(inputs)}

    def positive(variable: int) -> str:
        return f"({cells[variable]}+({cells[variable]}=0)*{encoding.zeros[variable]:.15G})"

    headings = [encoding.names[variable] for variable in inputs]
    row = [f"{result.table.numbers(name)[result.sample.rows[0]]:.15G}" for name in headings]
    parts = [variable for variable in inputs if encoding.transforms[variable] == "clr"]
    values = dict(cells)
    for variable in node.rule.variables.tolist():
        if (transform := encoding.transforms[variable]) != "none":
            mean_log = f"({'+'.join(f'LN{positive(part)}' for part in parts)})/{len(parts)}"
            worked = {
                "log": f"LOG10{positive(variable)}",
                "clr": f"LN{positive(variable)}-{mean_log}",
                "scale": f"{encoding.factor:.15G}*{cells[variable]}",
            }
            values[variable] = f"{letter(len(row))}2"
            headings.append(encoding.label(variable))
            row.append(f"={worked[transform]}")
    terms, coefficients = terms_of(node.rule)
    first, last = letter(len(row)), letter(len(row) + len(names) - 1)
    for column in coefficients.T:
        products = ("*".join([f"{c:+.15G}", *map(values.__getitem__, t)]) for t, c in zip(terms, column, strict=True))
        row.append(f"={''.join(products).removeprefix('+')}")
    scores = f"{first}2:{last}2"
    row.append(f"=INDEX({first}$1:{last}$1,MATCH(MAX({scores}),{scores},0))")
    if max(map(len, row)) > LONGEST_SPREADSHEET_FORMULA:
        raise LimitError("These functions are too long for a spreadsheet's cell. Export their table instead.")
    return table_text(pd.DataFrame(columns=[*headings, *names, heading("Largest score")])) + "\t".join(row) + "\r\n"
