import json
import re
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
import rasterio
from rasterio.transform import from_origin

import resources
from algorithms.study import METHODS, method
from tests.table_forms import FORMS

RANDOM = np.random.default_rng(5)
ROCK = RANDOM.integers(0, 3, 90)
SAMPLES = pd.DataFrame(
    {
        "rock": np.array(["shale", "砂岩", "泥灰岩"])[ROCK],
        "gamma": np.round(RANDOM.normal(1500 + 300 * ROCK, 200), 1),
        "sp": np.round(RANDOM.normal(-5 * (ROCK == 1), 3), 2),
        "failed": np.where(RANDOM.random(90) < 0.1 + 0.6 * (ROCK == 2), "yes", "no"),
        "x": np.round(RANDOM.uniform(500_100, 503_000, 90), 1),
        "y": np.round(RANDOM.uniform(7_000_100, 7_009_900, 90), 1),
    }
)


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    raster = tmp_path_factory.mktemp("evidence") / "east.tif"
    grid = {"width": 20, "height": 20, "transform": from_origin(500_000, 7_010_000, 500, 500), "crs": "EPSG:32750"}
    with rasterio.open(raster, "w", driver="GTiff", count=1, dtype="float32", **grid) as file:
        file.write(np.tile(np.arange(20, dtype="float32") + 0.5, (20, 1)), 1)
    return {
        "discriminant": lambda table: ("discriminant", table, "--class", "rock"),
        "prospectivity": lambda table: ("prospectivity", "--deposits", table, "--evidence", raster, "--repeats", 1),
        "causal": lambda table: ("causal", table, "--outcome", "failed", "--search", "hill-climb"),
    }


def figures(output):
    return {key: value for key, value in json.loads(output).items() if key != "notices"}


@pytest.mark.parametrize("name", METHODS)
def test_every_form_of_a_table_gives_the_clean_files_result(footwall, commands, name, tmp_path):
    results = {}
    for form, write in FORMS.items():
        (tmp_path / form).mkdir()
        code, output, errors = footwall(*commands[name](write(SAMPLES, tmp_path / form)), "--json")
        assert code == 0, f"{form}: {errors}"
        results[form] = figures(output)
    assert [form for form, result in results.items() if result != results["clean"]] == []


def test_table_flags_prepare_the_table_and_a_saved_project_repeats_it(footwall, tmp_path):
    SAMPLES.drop(columns="rock").assign(id=range(90)).to_csv(tmp_path / "a.csv", index=False, sep="|")
    SAMPLES[["rock"]].assign(id=range(90))[::-1].to_csv(tmp_path / "labels.csv", index=False)
    code, output, _ = footwall(
        *(
            "discriminant",
            tmp_path / "a.csv",
            "--class",
            "ROCK",
            "--separator",
            "bar",
            "--join",
            tmp_path / "labels.csv",
        ),
        *(
            "--correct",
            "1:gamma=9999",
            "--missing-code",
            "gamma=9999",
            "--column",
            "half=id / 2",
            "--keep",
            "half < 40",
        ),
        *(
            "--classical",
            "--exclude",
            "half",
            "--setting",
            "selection.f_enter=5",
            "--save",
            tmp_path / "a.footwall",
            "--json",
        ),
    )
    assert code == 0 and json.loads(output)["rows_used"] == 79
    (tmp_path / "a.csv").unlink()
    code, again, _ = footwall("run", tmp_path / "a.footwall", "--json", "--out", tmp_path / "out")
    assert json.loads(again)["discriminant"] == json.loads(output)
    assert (tmp_path / "out" / "discriminant" / "report.html").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("discriminant", "absent.csv", "--class", "a"), "There is no file"),
        (("discriminant", "{}", "--class", "rok"), "Did you mean 'rock'"),
        (("discriminant", "{}", "--class", "rock", "--decimal", "x"), "Decimal mark"),
        (("discriminant", "{}", "--class", "rock", "--setting", "selection.f_entr=2"), "Did you mean 'f_enter'"),
        (("discriminant", "{}", "--class", "rock", "--out", "{}"), "Cannot write"),
        (("discriminant", "{}", "--class", "rock", "--save", "{}"), "input files"),
        (("run", "{}"), "not a Footwall project"),
        (("discrimnant",), "No such command"),
    ],
)
def test_unusable_input_exits_with_2_and_a_message(footwall, tmp_path, arguments, message):
    table = FORMS["clean"](SAMPLES, tmp_path)
    code, output, errors = footwall(*(argument.format(table) for argument in arguments))
    assert (code, output) == (2, "") and message in errors


def test_results_never_replace_an_input(footwall, tmp_path):
    table = FORMS["clean"](SAMPLES, tmp_path).rename(tmp_path / "report.html")
    before = table.read_bytes()
    code, _, errors = footwall("discriminant", table, "--class", "rock", "--out", tmp_path)
    assert code == 2 and "input files" in errors
    assert list(tmp_path.iterdir()) == [table] and table.read_bytes() == before


@pytest.mark.parametrize("name", METHODS)
def test_json_alone_loads_no_qt(commands, name, tmp_path):
    script = "import sys\nfrom desktop_app.main import main\ntry: main()\nfinally: print('PySide6' in sys.modules)"
    arguments = map(str, commands[name](FORMS["clean"](SAMPLES, tmp_path)))
    output = subprocess.check_output([sys.executable, "-c", script, *arguments, "--json"], cwd=resources.FOLDER.parent)
    result, loaded = output.splitlines()
    assert isinstance(json.loads(result)["notices"], list) and loaded == b"False"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_demo_writes_a_self_contained_report_for_each_example(footwall, tmp_path):
    assert footwall("demo", "--out", tmp_path)[0] == 0
    for name in METHODS:
        for key, example in method(name).EXAMPLES.items():
            page = Page(tmp_path / key / "report.html")
            links = [value for _, attributes in page.tags for at, value in attributes.items() if at in ("src", "href")]
            assert links and all(link.startswith("data:image/png") for link in links)
            assert page.text.index(method(name).analyse(example()).answer) < page.text.index("Method")
            assert re.search("[0-9a-f]{64}", page.text) or key == "gas-explosion"


@pytest.mark.parametrize("name", ["discriminant", "causal"])
def test_users_text_stays_text_in_reports_and_tables(footwall, commands, name, tmp_path):
    tricky = SAMPLES.replace({"shale": "<script>x</script>", "marl": "=1+1"}).rename(columns={"gamma": "<i>{{7*7}}"})
    assert footwall(*commands[name](FORMS["clean"](tricky, tmp_path)), "--out", tmp_path / "out")[0] == 0
    page = Page(tmp_path / "out" / "report.html")
    assert not {"script", "i"} & {tag for tag, _ in page.tags} and "<i>{{7*7}}" in page.text
    for file in (tmp_path / "out").glob("*.csv"):
        assert not re.search(r'(^|,)"?=1\+1', file.read_text(encoding="utf-8-sig"), re.MULTILINE)
