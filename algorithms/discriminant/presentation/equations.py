"""The classification functions written out: as a table, as equations and as spreadsheet formulas."""

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.discriminant.data.deriving import ingredients
from algorithms.discriminant.data.gaps import inverse
from algorithms.discriminant.result import Result
from algorithms.discriminant.rules.bayes import STUDENT_FREEDOM, LinearRule, Rule, StudentRule
from algorithms.discriminant.rules.model import FittedStage
from algorithms.errors import InputError, LimitError
from algorithms.io.table_writing import table_text
from algorithms.messages import heading, sentences, tr
from algorithms.phrases import listed, percent

LONGEST_SPREADSHEET_FORMULA = 8_192
TERMS_IN_A_CELL = 240


def terms_of(rule: Rule) -> tuple[list[tuple[int, ...]], Floats]:
    """The variables multiplied in each term (none for the constant), and the (terms, g) coefficients.

    They add up to the score or, for the Student-t rule, to the squared distance that the score is made from.
    """
    means, variables = rule.scatter.means[:, rule.variables], rule.variables.tolist()
    terms: list[tuple[int, ...]] = [(), *((variable,) for variable in variables)]
    precisions = inverse(rule.covariances) / np.outer(rule.deviations, rule.deviations)
    slopes = np.einsum("kij,kj->ik", precisions, means)
    constants = -(means.T * slopes).sum(axis=0) / 2
    if isinstance(rule, LinearRule):
        return terms, np.vstack([np.log(rule.priors) + constants, slopes]) / rule.temperature
    first, second = np.triu_indices(len(variables))
    products = (precisions[:, first, second] * np.where(first == second, -0.5, -1.0)).T
    terms += [(variables[a], variables[b]) for a, b in zip(first, second, strict=True)]
    if isinstance(rule, StudentRule):
        return terms, -2 * np.vstack([constants, slopes, products])
    return terms, np.vstack([_offsets(rule) + constants, slopes, products])


def _offsets(rule: Rule) -> Floats:
    """Each class's score at its own mean."""
    log_determinants = np.linalg.slogdet(rule.covariances)[1] + 2 * np.log(rule.deviations).sum()
    offsets: Floats = (np.log(rule.priors) - log_determinants / 2) / rule.temperature
    return offsets


def _steepness(rule: Rule) -> float:
    return (STUDENT_FREEDOM + len(rule.variables)) / 2 / rule.temperature


def function_table(result: Result, node: FittedStage) -> pd.DataFrame:
    terms, coefficients = terms_of(node.rule)
    labels = [" × ".join(map(result.sample.encoding.label, term)) or tr("Constant") for term in terms]
    if isinstance(node.rule, StudentRule):
        labels, coefficients = [tr("Offset of the score"), *labels], np.vstack([_offsets(node.rule), coefficients])
    return pd.DataFrame(coefficients, pd.Index(labels, name=heading("Term")), result.branch_names(node))


def use_sentence(result: Result, node: FittedStage) -> str:
    """How to get from the table of functions to a class."""
    rule = node.rule
    use = tr("Multiply each term by its coefficient and add up: the largest score is the likeliest class.")
    if isinstance(rule, StudentRule):
        use = tr(
            "The Student-t rule: the terms add up to a class's D², and its score is the offset − {steepness:.6g} × "
            "ln(1 + D²/3). The largest score is the likeliest class.",
            steepness=_steepness(rule),
        )
    flexible = tr("This is half of the flexible rule; the other half is a kernel model, which has no equations.")
    costs = tr("With costs, the answer is the cheapest class, which may be another.")
    return str(
        sentences(
            use,
            flexible if node.rule_name == "flexible" else None,
            about_unselected(node),
            None if result.model.costs is None else costs,
            tr("The constants include priors of {priors}.", priors=listed(map(percent, rule.priors), 12)),
        )
    )


def about_unselected(node: FittedStage) -> str | None:
    if not node.uses_unselected:
        return None
    return tr(
        "The rule uses {used} variables, which validates better; the steps and the canonical functions are of the "
        "{selected} selected.",
        used=len(node.rule.variables),
        selected=len(node.selected),
    )


def definitions(result: Result, node: FittedStage) -> list[str]:
    """What the equations' variables are made from."""
    encoding, variables = result.sample.encoding, result.plan.variables
    inputs = encoding.inputs(node.rule.variables.tolist())
    needs = ingredients(result.plan.table, variables, [encoding.names[at] for at in inputs])
    lines = [tr("{name} is in {unit}.", name=name, unit=unit) for name, unit in needs.units.items() if unit]
    if result.of_shows:
        lines.append(tr("Each curve is its mean over a show. Cb is the background gas there, and Kc the peak over Cb."))
    lines += [f"{step.name} = {step.formula}" for step in needs.formulas]
    for each in needs.derived:
        formula = each.formula
        if each.background:
            formula = tr(
                "the running median of {formula} over {rows} rows", formula=formula, rows=variables.background_rows
            )
        if each.zero_denominator is not None:
            formula = tr(
                "{formula}, or {value:g} where that divides by zero", formula=formula, value=each.zero_denominator
            )
        if each.gas and variables.gas_floor:
            formula = tr(
                "{formula}, blank where {gas} is below {floor:g}",
                formula=formula,
                gas=each.gas,
                floor=variables.gas_floor,
            )
        lines.append(f"{each.name} = {formula}")
    if parts := [encoding.names[at] for at in inputs if encoding.transforms[at] == "clr"]:
        lines.append(tr("clr(x) is ln(x) less the mean ln of {parts}.", parts=listed(parts, len(parts))))
    return lines


def equations(result: Result, node: FittedStage) -> str:
    """A line for each class, and then the definitions. The largest score wins."""
    _refuse_flexible(node)
    table, lines, student = function_table(result, node), [], isinstance(node.rule, StudentRule)
    for name, column in zip(table.columns, table.to_numpy().T, strict=True):
        first = 1 if student else 0
        later = zip(table.index[first + 1 :], column[first + 1 :], strict=True)
        terms = "".join(f" {'-' if value < 0 else '+'} {abs(value):.10g} × {term}" for term, value in later)
        if student:
            lines.append(f"Score({name}) = {column[0]:.10g} - {_steepness(node.rule):.10g} × ln(1 + D²({name})/3)")
        lines.append(f"{'D²' if student else 'Score'}({name}) = {column[first]:.10g}{terms}")
    return "\n".join([*lines, *definitions(result, node)])


def _refuse_flexible(node: FittedStage) -> None:
    if node.rule_name == "flexible":
        raise InputError("The flexible rule cannot be written as equations. Choose another rule.")


def spreadsheet(result: Result, node: FittedStage) -> str:
    """Two tab-separated rows to paste at A1: headings, then round typical values with formulas to fill down."""
    from xlsxwriter.utility import xl_col_to_name as letter

    _refuse_flexible(node)
    encoding, names = result.sample.encoding, result.branch_names(node)
    inputs = encoding.inputs(node.rule.variables.tolist())
    cells = {variable: f"{letter(position)}2" for position, variable in enumerate(inputs)}

    def positive(variable: int) -> str:
        return f"({cells[variable]}+({cells[variable]}=0)*{encoding.zeros[variable]:.15G})"

    headings = [encoding.names[variable] for variable in inputs]
    row = [f"{result.sample.medians[variable]:.15G}" for variable in inputs]
    parts = [variable for variable in inputs if encoding.transforms[variable] == "clr"]
    values = dict(cells)
    for variable in node.rule.variables.tolist():
        transform, bend = encoding.transforms[variable], encoding.bends[variable]
        if np.isfinite(bend) or transform not in ("none", "auto"):
            mean_log = f"({'+'.join(f'LN{positive(part)}' for part in parts)})/{len(parts)}"
            worked = {
                "auto": f"ASINH({cells[variable]}/{bend:.15G})",
                "log": f"LOG10{positive(variable)}",
                "clr": f"LN{positive(variable)}-{mean_log}",
                "scale": f"{encoding.factor:.15G}*{cells[variable]}",
            }
            values[variable] = f"{letter(len(row))}2"
            headings.append(encoding.label(variable))
            row.append(f"={worked[transform]}")
    terms, coefficients = terms_of(node.rule)
    sums = []
    for column in coefficients.T:
        products = ("*".join([f"{c:+.15G}", *map(values.__getitem__, t)]) for t, c in zip(terms, column, strict=True))
        sums.append(list(products))
    if isinstance(node.rule, StudentRule):
        totals = []
        for name, parts_of_sum, offset in zip(names, sums, _offsets(node.rule), strict=True):
            start = len(row)
            # A cell holds only so long a formula.
            for at in range(0, len(parts_of_sum), TERMS_IN_A_CELL):
                headings.append(f"D²({name}) {at // TERMS_IN_A_CELL + 1}")
                row.append(f"={''.join(parts_of_sum[at : at + TERMS_IN_A_CELL]).removeprefix('+')}")
            distance = "+".join(f"{letter(at)}2" for at in range(start, len(row)))
            totals.append([f"{offset:+.15G}-{_steepness(node.rule):.15G}*LN(1+({distance})/3)"])
        sums = totals
    first, last = letter(len(row)), letter(len(row) + len(names) - 1)
    row += [f"={''.join(each).removeprefix('+')}" for each in sums]
    scores = f"{first}2:{last}2"
    row.append(f"=INDEX({first}$1:{last}$1,MATCH(MAX({scores}),{scores},0))")
    if max(map(len, row)) > LONGEST_SPREADSHEET_FORMULA:
        raise LimitError("These functions are too long for a spreadsheet's cell. Export their table instead.")
    return table_text(pd.DataFrame(columns=[*headings, *names, heading("Largest score")])) + "\t".join(row) + "\r\n"
