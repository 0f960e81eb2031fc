import errno
import json
import os
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import resources
from algorithms import sources
from algorithms.errors import InputError, LimitError
from algorithms.sources import sources_of
from algorithms.study import METHODS, method
from algorithms.tables import Correct, DeclareMissing, Derive, Join, Keep, TableSource, load_table
from desktop_app import project
from desktop_app.project import open_project, save_project


def study_of(table):
    return method("discriminant").Study(table=table)


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """A small project, and a home that has never seen its data."""
    (tmp_path / "gas.csv").write_text("fluid,c1\noil,1\ngas,2\noil,3\n")
    save_project({"discriminant": study_of(TableSource.of(tmp_path / "gas.csv"))}, tmp_path / "a.footwall")
    monkeypatch.setenv("FOOTWALL_HOME", str(tmp_path / "home"))
    return tmp_path / "a.footwall"


def rewrite(path, change_manifest=lambda manifest: None, change_files=lambda files: None):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files["project.json"])
    change_manifest(manifest)
    files["project.json"] = json.dumps(manifest)
    change_files(files)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def first_file(manifest):
    return manifest["studies"]["discriminant"]["table"]["files"][0]


def test_a_project_travels_with_its_data_and_names_no_folder_of_its_author(saved, tmp_path):
    (tmp_path / "gas.csv").unlink()
    (tmp_path / "elsewhere").mkdir()
    moved = saved.rename(tmp_path / "elsewhere" / "b.footwall")
    assert load_table(open_project(moved)["discriminant"].table).numbers("c1").tolist() == [1, 2, 3]
    assert tmp_path.name not in zipfile.ZipFile(moved).read("project.json").decode()


def test_every_example_comes_back_equal(tmp_path):
    for name in METHODS:
        for example in method(name).EXAMPLES.values():
            save_project({name: example()}, tmp_path / "a.footwall")
            reopened = open_project(tmp_path / "a.footwall", unpack_in=tmp_path)
            assert reopened == {name: example()}
            assert all(source.is_intact() for source in sources_of(reopened[name]))


text = st.text(max_size=12)
steps = st.one_of(
    st.builds(Correct, row=st.integers(1, 99), column=text, value=text, was=st.none() | text),
    st.builds(Keep, rule=text),
    st.builds(Derive, name=text, formula=text),
    st.builds(DeclareMissing, column=st.none() | text, codes=st.lists(text, max_size=3)),
    st.builds(Join, table=st.just("a,b\n1,2\n").map(TableSource.of_text), tolerance=st.floats(0, 1e9)),
)


@given(st.lists(steps, max_size=5), st.text(min_size=1).filter(str.strip))
def test_any_steps_and_data_survive_saving(tmp_path_factory, made, content):
    path = tmp_path_factory.mktemp("saved") / "a.footwall"
    studies = {"discriminant": study_of(TableSource.of_text(content).then(*made))}
    save_project(studies, path)
    reopened = open_project(path, unpack_in=path.parent)
    assert reopened == studies
    assert reopened["discriminant"].table.files[0].path.read_bytes().decode("utf-8-sig") == content


def test_a_large_file_is_linked_and_the_rest_opens_without_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_KEPT_BYTES", 5)
    (tmp_path / "old" / "grids").mkdir(parents=True)
    (tmp_path / "old" / "grids" / "big.bin").write_text("fluid,c1\noil,1\ngas,2\n")
    studies = {
        "discriminant": study_of(TableSource.of(tmp_path / "old" / "grids" / "big.bin")),
        "causal": next(iter(method("causal").EXAMPLES.values()))(),
    }
    save_project(studies, tmp_path / "old" / "a.footwall")
    folder = (tmp_path / "old").rename(tmp_path / "new")
    linked = open_project(folder / "a.footwall")["discriminant"].table.files[0]
    assert linked.path == folder / "grids" / "big.bin" and linked.is_intact()
    linked.path.unlink()
    assert open_project(folder / "a.footwall") == studies
    with pytest.raises(InputError, match=r"big\.bin' is missing or has changed"):
        linked.verified_path()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: rewrite(path, lambda manifest: manifest.update(format=99)), "newer Footwall"),
        (lambda path: path.write_bytes(path.read_bytes()[:-40]), "damaged"),
        (lambda path: path.write_text("fluid,c1"), "not a Footwall project"),
        (lambda path: rewrite(path, lambda manifest: manifest["studies"].update(os={})), "damaged"),
        (
            lambda path: rewrite(path, lambda manifest: manifest["studies"]["discriminant"].update(x=1)),
            "no setting 'x'",
        ),
        (lambda path: rewrite(path, change_files=lambda files: files.update({min(files): "other"})), "checksum"),
        (lambda path: rewrite(path, change_files=lambda files: files.pop(min(files))), "damaged"),
        (lambda path: rewrite(path, change_files=lambda files: files.update({"project.json": "[" * 99999})), "damaged"),
        (lambda path: rewrite(path, lambda m: first_file(m).update(members=["../../../out.csv"])), "out of its folder"),
        (lambda path: rewrite(path, lambda m: first_file(m).update(members=["..\\out.csv"])), "out of its folder"),
    ],
)
def test_newer_and_damaged_projects_are_refused_and_left_alone(saved, spoil, message):
    spoil(saved)
    before = saved.read_bytes()
    with pytest.raises(InputError, match=message):
        open_project(saved)
    assert saved.read_bytes() == before
    assert sorted(file.name for file in saved.parent.iterdir() if file.is_file()) == ["a.footwall", "gas.csv"]


def test_a_link_to_a_network_share_is_looked_for_beside_the_project_instead(saved):
    rewrite(saved, lambda manifest: first_file(manifest).update(path="//localhost/share/gas.csv"))
    assert open_project(saved)["discriminant"].table.files[0].path == saved.parent / "gas.csv"


def test_a_small_project_that_would_expand_hugely_is_refused(saved, monkeypatch):
    monkeypatch.setattr(project, "MOST_MANIFEST_BYTES", 100_000)
    rewrite(saved, change_files=lambda files: files.update(padding=b"0" * 20_000_000))
    with pytest.raises(LimitError):
        open_project(saved)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_leaves_the_last_save(saved, monkeypatch, code):
    def refuse(descriptor):
        raise OSError(code, os.strerror(code))

    studies, before = open_project(saved), saved.read_bytes()
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(InputError, match=os.strerror(code)):
        save_project({"discriminant": study_of(studies["discriminant"].table.then(Keep(rule="c1 > 1")))}, saved)
    assert saved.read_bytes() == before


KILLED_WHILE_SAVING = """
import os, random, signal, sys, time
from algorithms.study import method
from algorithms.tables import Keep
from desktop_app.project import open_project, save_project

path, dice = sys.argv[1], random.Random(0)
study = method("discriminant").EXAMPLES["llobregat"]()
save_project({"discriminant": study}, path)
for turn in range(100):
    if (child := os.fork()) == 0:
        while True:
            save_project({"discriminant": study.edit(table=study.table.then(Keep(rule=str(turn))))}, path)
    time.sleep(dice.uniform(0.005, 0.04))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    unpacked = open_project(path, unpack_in=__import__("pathlib").Path(path).parent / str(turn))["discriminant"]
    print(unpacked.table.files == study.table.files, len(unpacked.table.steps))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks a hundred savers")
def test_a_hundred_kills_during_saves_never_damage_the_project(tmp_path):
    command = [sys.executable, "-c", KILLED_WHILE_SAVING, str(tmp_path / "a.footwall")]
    lines = subprocess.check_output(command, cwd=resources.FOLDER.parent, text=True).splitlines()
    assert len(lines) == 100 and set(lines) <= {"True 0", "True 1"} and "True 1" in lines
