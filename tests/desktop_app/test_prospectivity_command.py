import json

import pytest
import rasterio
import shapely

from tests.algorithms.prospectivity.district import NORTH, WEST, District, write_points, write_raster, write_vectors


@pytest.fixture
def district(tmp_path):
    return District(tmp_path)


@pytest.fixture
def run(footwall, district):
    def run(*flags, deposits=district.deposits_file):
        code, out, error = footwall("prospectivity", "--deposits", deposits, "--repeats", 1, "--json", *flags)
        return json.loads(out) if code == 0 else (code, error)

    return run


def test_the_contract_and_the_files(qapp, run, district, tmp_path):
    found = run(
        "--evidence",
        district.gravity_file,
        "--categorical",
        district.rock_file,
        "--cell",
        1000,
        "--out",
        tmp_path / "out",
    )
    assert (found["deposits_used"], found["cells"]) == (60, 2000) and isinstance(found["notices"], list)
    assert all(
        0.75 < found["auc"][model][kind] < 1 for model in ("lssvm", "wofe") for kind in ("training", "validated")
    )
    with rasterio.open(tmp_path / "out/posterior.tif") as written:
        assert (written.bounds.left, written.bounds.top, written.res) == (WEST, NORTH, (1000, 1000))
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert report.count("data:image/png") >= 7 and "Agterberg" in report


def test_the_layer_typed_first_sets_the_grid(run, district):
    part = write_raster(district.folder / "part.tif", district.rock[:70])
    assert run("--categorical", part, "--evidence", district.gravity_file)["cells"] == 70 * 80
    assert run("--evidence", district.gravity_file, "--categorical", part)["cells"] == 100 * 80
    assert list(run("--evidence", part, "--categorical", part)["relevance"]) == ["part"]


def test_options_after_a_file_and_rules_on_deposits(run, district):
    lines = [shapely.LineString([(WEST + x, NORTH), (WEST + x, NORTH - 50_000)]) for x in (250, 30_250)]
    faults = write_vectors(district.folder / "faults.shp", lines, Type=["thrust", "normal"])
    samples = write_points(district.folder / "soil.csv", district.points, Au=range(60))
    mines = write_vectors(district.folder / "mines.gpkg", shapely.points(district.points), Tonnes=list(range(60)))
    found = run(
        "--evidence",
        district.gravity_file,
        "--evidence",
        f'{faults}::keep=Type="thrust"::make=density::name=Thrusts',
        "--evidence",
        f"{samples}::attribute=Au::independent=true",
        "--keep",
        "Tonnes >= 20",
        "--training",
        "sites",
        deposits=mines,
    )
    assert list(found["relevance"]) == ["gravity", "Thrusts", "Au"] and found["deposits_used"] == 40


def test_a_saved_project_gives_the_same_answer_without_its_files(qapp, run, footwall, district, tmp_path):
    found = run(
        "--evidence", district.gravity_file, "--categorical", district.rock_file, "--save", tmp_path / "a.footwall"
    )
    for file in (district.gravity_file, district.rock_file, district.deposits_file):
        file.unlink()
    code, out, _ = footwall("run", tmp_path / "a.footwall")
    assert code == 0 and found["answer"].replace("\u00a0", " ") in out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--evidence", "nowhere.tif"], "There is no file"),
        ([], "no evidence"),
        (["--evidence", "{}::bend=2"], "Did you mean 'band'"),
        (["--evidence", "{}", "--cell", "-5"], "Cell size"),
        (["--evidence", "{}", "--tenements", "{}"], "is a raster"),
        (["--evidence", "{}", "--training", "all"], "'background' or 'sites'"),
    ],
)
def test_unusable_input_exits_with_a_message(run, district, flags, words):
    code, error = run(*(flag.format(district.gravity_file) for flag in flags))
    assert code == 2 and words in error


def test_samples_and_geology_mean_their_only_column_and_ask_among_several(run, district):
    halves = [shapely.box(WEST + left, NORTH - 50_000, WEST + left + 20_000, NORTH) for left in (0, 20_000)]
    geology = write_vectors(district.folder / "geology.gpkg", halves, Unit=["shale", "granite"])
    gold, arsenic = district.gravity[:2, :60]
    samples = write_points(
        district.folder / "soil.csv", district.points[::-1] * (1, 0) + district.points * (0, 1), Au=gold
    )
    assert list(run("--categorical", geology, "--evidence", samples)["relevance"]) == ["Unit", "Au"]
    assert "'Au' or 'As'" in run("--evidence", write_points(samples, district.points, Au=gold, As=arsenic))[1]


def test_a_model_of_derived_layers_is_saved_and_applied(qapp, run, footwall, district, tmp_path):
    layers = ["--evidence", f"{district.gravity_file}::step=upward:500", "--derive", "Squared=gravity ^ 2"]
    for _ in ("new", "replaced"):
        assert list(run(*layers, "--save-model", tmp_path / "model.json")["relevance"]) == ["gravity", "Squared"]
    for name, flags in (("saved", ["--model", tmp_path / "model.json"]), ("fuzzy", [])):
        code, out, _ = footwall("prospectivity", *layers, *flags, "--out", tmp_path / name, "--json")
        assert code == 0 and f'"method": "{name}"' in out
        assert {"posterior.tif", "targets.gpx", "report.html"} <= {file.name for file in (tmp_path / name).iterdir()}
