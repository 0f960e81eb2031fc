import json

import pandas as pd
import pytest
from sklearn.datasets import load_iris


@pytest.fixture
def iris(tmp_path):
    frame = load_iris(as_frame=True).frame.set_axis(["SL", "SW", "PL", "PW", "Species"], axis=1)
    frame["Species"] = frame["Species"].map({0: "setosa", 1: "versicolor", 2: "<b>=virginica"})
    frame.to_csv(tmp_path / "iris.csv", index=False)
    return tmp_path / "iris.csv"


@pytest.fixture
def run(footwall, iris):
    def ran(*flags, table=iris):
        code, output, errors = footwall("discriminant", table, "--class", "species", "--json", "--classical", *flags)
        assert code == 0, errors
        return json.loads(output)

    return ran


def test_iris_gives_the_steps_of_sas_and_klar(run):
    found = run()
    assert found["selected"] == [step["variable"] for step in found["steps"]] == ["PL", "SW", "PW", "SL"]
    assert [step["f"] for step in found["steps"]] == pytest.approx([1180.16, 43.04, 34.57, 4.72], abs=0.006)
    assert (found["rows_used"], found["steps"][-1]["wilks"]) == (150, pytest.approx(0.02343863))
    assert (found["accuracy"]["resubstitution"], found["accuracy"]["leave_one_out"]) == (0.98, 0.98)


def test_a_table_as_a_european_spreadsheet_saves_it_gives_the_same(run, iris, tmp_path):
    text = "Iris measurements\n\n" + pd.read_csv(iris).to_csv(index=False, sep=";", decimal=",")
    (tmp_path / "saved.csv").write_text(text.replace("setosa", " Setosa", 3), encoding="utf-16")
    untidy, clean = run(table=tmp_path / "saved.csv"), run()
    assert (untidy["steps"], untidy["accuracy"]) == (clean["steps"], clean["accuracy"])


def test_flags_reach_the_analysis(run, iris):
    assert run("--exclude", "pl", "--criterion", "none")["selected"] == ["SL", "SW", "PW"]
    assert run("--f-enter", 5)["selected"] == run("--p-enter", 0.001)["selected"] == ["PL", "SW", "PW"]
    assert run("--best-subset", 2)["selected"] == ["PL", "SW"]
    found = run("--derive", "Shape=PL/PW", "--force", "Shape", "--predict", iris, "--merge", "versicolor,<b>=virginica")
    assert found["selected"][0] == "Shape" and found["predictions"][0]["classes"][0] == "setosa"
    assert found["stages"][1]["groups"] == [["<b>=virginica"], ["versicolor"]]
    assert run("--staged")["stages"][0]["groups"] == found["stages"][0]["groups"]
    priors = ("--prior", "setosa=1", "--prior", "versicolor=1", "--prior", "<b>=virginica=1e-12")
    assert run(*priors)["accuracy"]["resubstitution"] < 0.7


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--exclude", "PWW"), "Did you mean 'PW'?"),
        (("--f-enter", 2, "--f-remove", 3), "must be below F to enter"),
        (("--criterion", "best"), "'wilks'"),
        (("--derive", "R=PL/"), "ends too soon"),
        (("--ratios", "haworth"), "need columns for"),
        (("--merge", "setosa,rose"), "no class 'rose'"),
        (("--prior", "setosa=much"), "valid number"),
    ],
)
def test_unusable_flags_exit_with_a_message(footwall, iris, flags, message):
    code, output, errors = footwall("discriminant", iris, "--class", "Species", *flags)
    assert (code, output) == (2, "") and message in errors


def test_the_report_and_files_and_the_saved_project(qapp, footwall, run, iris, tmp_path):
    found = run("--predict", iris, "--out", tmp_path / "out", "--save", tmp_path / "iris.footwall")
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "Classification functions" in report and "Method" in report
    assert "<b>=virginica" not in report and report.count("data:image/png") == 3
    predictions = pd.read_csv(tmp_path / "out" / "predictions.csv")
    assert (predictions["Predicted"] == predictions["Species"]).sum() == 147
    again = json.loads(footwall("run", tmp_path / "iris.footwall", "--json")[1])
    assert again["discriminant"]["accuracy"] == found["accuracy"]


def test_saving_a_model_replaces_a_model_and_nothing_else(footwall, iris, tmp_path):
    model, notes = tmp_path / "iris.footwall-model", tmp_path / "notes.json"
    notes.write_text('{"site": "North pit"}')
    save = ("discriminant", iris, "--class", "Species", "--save-model")
    code, _, error = footwall(*save, notes)
    assert code == 2 and "not a Footwall model" in error and notes.read_text() == '{"site": "North pit"}'
    assert [footwall(*save, path)[0] for path in (model, model, tmp_path)] == [0, 0, 2]


def test_a_saved_model_classifies_as_predict_does(footwall, iris, tmp_path):
    model, flags = tmp_path / "iris.footwall-model", ("--class", "Species", "--predict", iris, "--json")
    trained = json.loads(
        footwall("discriminant", iris, *flags, "--setting", "selection.last_step=2", "--save-model", model)[1]
    )
    pd.read_csv(iris).rename(columns={"PL": "Petal"}).to_csv(tmp_path / "new.csv", index=False)
    code, output, _ = footwall(
        "classify", model, tmp_path / "new.csv", "--map", "PL=Petal", "--json", "--out", tmp_path / "out"
    )
    assert code == 0 and json.loads(output)["predictions"] == trained["predictions"]
    assert list(pd.read_csv(tmp_path / "out" / "predictions.csv")["Predicted"]) == trained["predictions"][0]["classes"]
    assert footwall("classify", iris, iris)[0] == 2
