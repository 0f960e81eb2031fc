import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.errors import InputError, LimitError
from algorithms.tables import TableSource, load_table
from algorithms.tables.steps.formula import evaluate
from algorithms.tables.steps.formula_syntax import quote


@pytest.fixture(scope="module")
def table():
    text = "C1,C2,C1/C2,Depth (m),全烃,order,kind\n8,2,99,100,3,1,Oil\n6,0,99,200,4,2,gas\n,4,99,300,5,3,\n"
    return load_table(TableSource.of_text(text))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("C1/C2", [4, None, None]),
        ("[C1/C2]", [99, 99, 99]),
        ("Depth (m) / 100 + order", [2, 4, 6]),
        ("=（全烃 − 1）× 2", [4, 6, 8]),
        ("-c2^2", [-4, 0, -16]),
        ("2^3^2", [512] * 3),
        ("log(Depth (m) * 10 / order)", [3, 3, 3]),
        ('kind = "OIL"', [1, 0, None]),
        ('kind in ("gas", "water") or C2 > 3', [0, 1, 1]),
        ("C1 > 7 and C2 < 3", [1, 0, 0]),
        ("not missing(C1)", [1, 1, 0]),
        ('if(C1 > 7, "high", "low")', ["high", "low", None]),
        ("max(C2, 3, order) + round(0.5)", [4, 4, 5]),
    ],
)
def test_values(table, formula, expected):
    values = evaluate(formula, table).values
    assert values.astype(object).where(values.notna(), None).tolist() == expected


def test_zero_denominators_are_counted_and_can_give_one(table):
    evaluated = evaluate("C1 / C2", table, zero_denominator=1)
    assert evaluated.values[2] == 1 and math.isnan(evaluated.values[3])
    assert (evaluated.zero_denominators, evaluate("ln(C2)", table).undefined) == (1, 1)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("C1 +", "ends too soon"),
        ("C1 $ 2", "goes wrong at '\\$ 2'"),
        ("Order2", "Did you mean 'order'"),
        ("kind * 2", "'kind' is not a number"),
        ("__import__('os')", "no function"),
        ("sqrt(C1, C2)", "takes 1"),
        ("month(kind)", "not read as dates"),
    ],
)
def test_mistakes_are_explained(table, formula, message):
    with pytest.raises(InputError, match=message):
        evaluate(formula, table)


@pytest.mark.parametrize("formula", ["1+" * 1500 + "1", "-" * 900 + "1"])
def test_limits(table, formula):
    with pytest.raises(LimitError):
        evaluate(formula, table)


def test_any_name_can_be_quoted():
    names = ["a]b", "and", "2nd", 'say "x"']
    table = load_table(TableSource.of_text("\t".join(names) + "\n1\t2\t3\t4\n1\t2\t3\t4\n"))
    assert evaluate(" + ".join(map(quote, names)), table).values.tolist() == [10, 10]


def combined(parts):
    def join(left, sign, right):
        value = {"+": left[1] + right[1], "-": left[1] - right[1], "*": left[1] * right[1]}[sign]
        return f"({left[0]} {sign} {right[0]})", value

    return st.builds(join, parts, st.sampled_from("+-*"), parts)


@given(st.recursive(st.sampled_from([("C1", 8), ("C2", 2), ("全烃", 3), ("7", 7)]), combined, max_leaves=10))
def test_arithmetic_agrees_with_python(table, case):
    assert evaluate(case[0], table).values[1] == case[1]
