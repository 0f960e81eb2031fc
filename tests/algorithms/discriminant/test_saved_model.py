import json
import math
import re

import numpy as np
import pandas as pd
import pytest

from algorithms.discriminant import Derived, Stage, Study, analyse, classify, open_model, save_model
from algorithms.discriminant.presentation.equations import equations, spreadsheet
from algorithms.errors import InputError
from algorithms.tables import Derive, TableSource


@pytest.fixture
def assays(draw):
    frame = draw(2, variables=3)
    return pd.DataFrame(
        {"Au (ppm)": np.exp(frame.a), "Cu_pct": np.exp(frame.b), "Zn": np.exp(frame.c), "kind": frame.kind}
    )


@pytest.fixture
def study(assays):
    return Study(
        table=TableSource.of_frame(assays).then(Derive(name="Sum", formula="Zn + Cu_pct")),
        class_column="kind",
        variables={"derived": (Derived(name="Ratio", formula="[Au (ppm)] / Sum"),)},
        selection={"forced": ("Ratio", "Cu_pct")},
        validation={"folds": 3},
    )


@pytest.mark.parametrize("rule", ["linear", "student", "quadratic"])
@pytest.mark.parametrize("tree", [None, Stage(classes=("K0",), groups=(Stage(classes=("K1", "K2")),))])
def test_a_saved_model_answers_as_the_analysis_did_in_other_units(study, assays, tmp_path, rule, tree):
    result = analyse(study.edit(classification={"rule": rule}, staging={"tree": tree}))
    save_model(result, tmp_path / "model")
    batch = pd.DataFrame({"Au_ppb": assays["Au (ppm)"] * 1000, "Cu (ppm)": assays.Cu_pct * 1e4, "Zinc": assays.Zn})
    found = classify(open_model(tmp_path / "model"), TableSource.of_frame(batch), {"Zn": "zinc"})
    assert found.prediction.posteriors == pytest.approx(result.training.posteriors)


def test_neither_the_file_nor_the_formulas_hold_a_training_row(study, assays, tmp_path):
    result = analyse(study)
    save_model(result, tmp_path / "model")
    for text in ((tmp_path / "model").read_text(), spreadsheet(result, result.model.nodes[0])):
        numbers = np.array(re.findall(r"\d+\.\d+", text), dtype=float)
        found = np.isclose(assays.iloc[:, :3].to_numpy()[..., None], numbers, rtol=1e-9).any(axis=2)
        assert not found.all(axis=1).any()
    with pytest.raises(InputError, match="made of training rows"):
        save_model(analyse(study.edit_at("classification.rule", "flexible")), tmp_path / "other")


def test_the_student_equations_define_their_variables_and_give_the_posteriors(study, assays):
    result = analyse(study.edit_at("classification.rule", "student"))
    text, row = equations(result, result.model.nodes[0]), result.table.frame.iloc[4]
    assert "Ratio = [Au (ppm)] / Sum" in text and "Sum = Zn + Cu_pct" in text and "Cu_pct is in %." in text

    def value(factor):
        if bent := re.fullmatch(r"asinh\((.*)/(.*)\)", factor):
            return math.asinh(row[bent[1]] / float(bent[2]))
        return row[factor] if factor in row else float(factor)

    scores = []
    for offset, steepness, terms in re.findall(r"Score\(K.\) = (\S+) - (\S+) .*\nD²\(K.\) = (.*)", text):
        distance = sum(math.prod(map(value, term.split(" × "))) for term in terms.replace(" - ", " + -").split(" + "))
        scores.append(math.exp(float(offset) - float(steepness) * math.log(1 + distance / 3)))
    assert np.array(scores) / sum(scores) == pytest.approx(result.training.posteriors[4], abs=1e-5)


@pytest.mark.parametrize("damage", [{"format": "other"}, {"classes": ["A"]}, {"variables": []}, {"stages": []}])
def test_a_damaged_file_is_refused(study, tmp_path, damage):
    save_model(analyse(study), tmp_path / "model")
    (tmp_path / "model").write_text(json.dumps(json.loads((tmp_path / "model").read_text()) | damage))
    with pytest.raises(InputError, match="damaged"):
        open_model(tmp_path / "model")
