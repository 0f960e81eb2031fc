"""Derived variables, gas ratios and transforms."""

import numpy as np
import pandas as pd
import pytest

from algorithms.discriminant import EXAMPLES, Derived, Variables, analyse, with_preset
from algorithms.discriminant.data.deriving import derived_table
from algorithms.discriminant.data.gas_ratios import gas_columns
from algorithms.errors import InputError
from algorithms.tables import TableSource, load_table

GAS = "TC,Cb,C1,C2,C3,iC4,nC4,iC5,nC5,ROPn,ROPs\n6,2,80,10,4,1,3,0.5,1.5,12,8\n3,1,5,2,0,0,0,0,0,9,9\n"


def ratios(text, preset, **settings):
    source = TableSource.of_text(text)
    return derived_table(source, with_preset(Variables(), preset, load_table(source)).edit(**settings))


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("paper", {"ROPn/s": 1.5, "Kc": 3, "C23": 2.5, "niC4": 3, "Wetness": 18 / 80, "Balance": 90 / 8}),
        ("haworth", {"Wh": 20, "Bh": 9, "Ch": 1.5}),
        ("pixler", {"C1/C2": 8, "C1/C3": 20, "C1/C4": 20, "C1/C5": 40}),
    ],
)
def test_presets(preset, expected):
    assert ratios(GAS, preset).frame.iloc[0, 11:].to_dict() == pytest.approx(expected)


def test_a_zero_denominator_gives_one_only_in_the_papers_ratios():
    paper, pixler = ratios(GAS, "paper"), ratios(GAS, "pixler")
    assert paper.numbers("C23")[1] == 1 and np.isnan(pixler.numbers("C1/C3")[1])
    assert any(n.text.startswith("C23 divides by zero in 1 row") for n in paper.notices)


def test_the_gas_floor_blanks_gas_ratios_alone():
    table = ratios(GAS, "paper", gas_floor=10)
    assert list(table.frame.iloc[1, 11:].notna()) == [True, *[False] * 5]
    assert any("below the gas floor of 10 in 1 row" in notice.text for notice in table.notices)


@pytest.mark.parametrize(
    "header",
    [
        "Total Gas Out 1 (%),Chrom_1 C1 (ppm),Chrom_1 C2 (ppm),Chrom_1 C3 (ppm),Chrom_1 iC4 (ppm),Chrom_1 nC4 (ppm)",
        "全烃,甲烷,乙烷,丙烷,异丁烷,正丁烷",
        "TG_pct,Methane,ethane,PROPANE,iso-butane,n-C4",
    ],
)
def test_gas_columns_are_found_by_their_usual_names(header):
    table = load_table(TableSource.of_text(f"C1/C2,{header}\n9,1,2,3,4,5,6.5\n9,1,2,3,4,5,6.5"))
    assert gas_columns(table) == dict(zip(["TC", "C1", "C2", "C3", "iC4", "nC4"], table.columns[1:], strict=True))


def test_a_preset_names_the_columns_that_it_lacks():
    with pytest.raises(InputError, match="need columns for C1, C2"):
        ratios("a,b\n1,2", "pixler")


def test_the_background_follows_each_well_and_ignores_a_show():
    gas = [1, 1, 9, 1, 1, 4, 4, 4, 20, 4]
    frame = pd.DataFrame({"Well": [*"AAAAABBBBB"], "Depth": [1, 2, 3, 4, 5] * 2, "TG": gas}).sample(
        frac=1, random_state=0
    )
    table = ratios(frame.to_csv(index=False), "paper", background_rows=5)
    assert list(table.numbers("Kc")) == list(np.array([1, 1, 9, 1, 1, 1, 1, 1, 5, 1])[frame.index])


def test_a_chinese_formula_reaches_new_samples(draw, study_of):
    frame = draw().rename(columns={"a": "乙烷", "b": "丙 烷"})
    derived = (Derived(name="差", formula="乙烷 - 2 * 丙 烷"),)
    result = analyse(study_of(frame, variables__derived=derived, selection__forced=("差",), new_table=frame[:5]))
    assert result.predictions[0].values[:, -1] == pytest.approx((frame["乙烷"] - 2 * frame["丙 烷"])[:5])


def test_transforms(study_of):
    frame = pd.DataFrame(
        {"a": [0, 4, 10, 100], "b": [1, 2, 8, 3], "c": [9, 8, 2, 5], "d": [-1, 2, 3, 5], "e": [1, 2, 4, 3]}
    )
    own = (("b", "clr"), ("c", "clr"), ("e", "scale"))
    result = analyse(study_of(frame.assign(kind=list("AABB")), variables={"transform": "log", "transforms": own}))
    half = np.log(frame.b / frame.c) / 2
    assert result.sample.values == pytest.approx(
        np.column_stack([np.log10([2, 4, 10, 100]), half, -half, frame.d, 100 * frame.e])
    )
    said = " ".join(notice.text for notice in result.notices)
    assert "no logarithm: d." in said and "half the smallest positive value in a (1 row)" in said


def test_the_synthetic_example_has_the_papers_design():
    result = analyse(EXAMPLES["synthetic-shows"]())
    assert set(result.sample.names) == {
        *["TC", "Cb", "C1", "C2", "C3", "iC4", "nC4", "ROPn", "ROPs", "ROPn/s", "Kc", "C23", "niC4"]
    }
    assert (list(result.sample.scatter.counts), len(result.test.truth), len(result.model.nodes)) == ([10] * 3, 36, 2)
    assert "Synthetic" in result.answer


def test_a_few_new_shows_need_a_background_of_their_own():
    variables = Variables(
        derived=(Derived(name="Cb", formula="TG", background=True), Derived(name="Kc", formula="TG / Cb"))
    )
    training = TableSource.of_text("TG,C1\n5,1\n7,2")
    without = derived_table(TableSource.of_text("TG,C1\n6,1\n8,2"), variables, training=training)
    assert any(n.level == "warning" and "has only 2 rows" in n.text for n in without.notices)
    assert list(derived_table(TableSource.of_text("TG,cb\n6,2\n8,2"), variables, training=training).numbers("Kc")) == [
        3,
        4,
    ]


def test_a_variable_derived_from_the_class_starts_switched_off(draw, study_of):
    derived = Derived(name="hint", formula='a + 9 * (kind = "K1")'), Derived(name="twice", formula="2 * hint")
    assert analyse(study_of(draw(), variables__derived=derived)).sample.names == tuple("abcde")
