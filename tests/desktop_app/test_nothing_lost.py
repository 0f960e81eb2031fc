"""Saves and result folders that cannot destroy work, and projects that cannot reach for files."""

import json
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from algorithms import causal, discriminant
from algorithms.errors import InputError
from algorithms.io.atomic import replacing
from algorithms.sources import Source, map_sources, sources_of
from algorithms.tables import TableSource, load_table
from desktop_app.project import open_project, save_project
from tests.desktop_app.test_project import first_file, rewrite
from tests.driving import User


@pytest.fixture
def gas(cases, tmp_path):
    return Path(shutil.copy(cases / "tables/clean.csv", tmp_path / "gas.csv"))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_save_replaces_only_its_own_study(footwall, gas, cases, tmp_path):
    project = Path(shutil.copy(cases / "projects/expert.footwall", tmp_path))
    before = open_project(project)
    assert footwall("discriminant", gas, "--class", "Fluid", "--save", project)[0] == 0
    after = open_project(project)
    assert after["causal"] == before["causal"] and after["discriminant"].class_column == "Fluid"


def test_save_leaves_a_file_that_is_no_project(footwall, gas, tmp_path):
    (tmp_path / "thesis.docx").write_text("three years")
    code, _, error = footwall("discriminant", gas, "--class", "Fluid", "--save", tmp_path / "thesis.docx")
    assert code == 2 and "not a Footwall project" in error and (tmp_path / "thesis.docx").read_text() == "three years"


@pytest.mark.parametrize("private", [False, True])
def test_a_save_is_whole_or_it_fails(gas, tmp_path, private):
    study = discriminant.Study(table=TableSource.of(gas))
    study = map_sources(study, Source.kept) if private else study
    save_project({"discriminant": study}, tmp_path / "a.footwall")
    good = (tmp_path / "a.footwall").read_bytes()
    if private:
        study.table.files[0].path.unlink()
        save_project({"discriminant": study}, tmp_path / "from the original.footwall")
        assert (
            len(
                load_table(
                    open_project(tmp_path / "from the original.footwall", unpack_in=tmp_path)["discriminant"].table
                )
            )
            == 30
        )
    gas.write_text("x,y\n1,2\n")
    with pytest.raises(InputError, match="Nothing was saved"):
        save_project({"discriminant": study}, tmp_path / "a.footwall")
    assert (tmp_path / "a.footwall").read_bytes() == good


def test_a_results_folder_holds_one_run_and_the_users_files(footwall, gas, tmp_path):
    out, run = tmp_path / "out", ("discriminant", gas, "--class", "Fluid", "--out", tmp_path / "out")
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    assert footwall(*run, "--pdf")[0] == 0 and (out / "report.pdf").exists()
    assert footwall(*run, "--exclude", "TC")[0] == 0
    assert not (out / "report.pdf").exists() and (out / "notes.txt").read_text() == "mine"
    (out / "report.pdf").write_text("my own")
    before = contents(out)
    code, _, error = footwall(*run, "--pdf")
    assert code == 2 and "'report.pdf'" in error and contents(out) == before
    (out / "report.html").write_text("edited by me")
    assert footwall(*run)[0] == 2 and (out / "report.html").read_text() == "edited by me"


def test_one_locked_result_changes_nothing(footwall, gas, tmp_path, monkeypatch):
    run = ("discriminant", gas, "--class", "Fluid", "--out", tmp_path / "out")
    footwall(*run)
    before, locked, move = contents(tmp_path / "out"), max((tmp_path / "out").glob("*.csv")), os.replace

    def as_on_windows(source, target):
        if locked in (Path(source), Path(target)):
            raise PermissionError(13, "The file is in use")
        move(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    code, _, error = footwall(*run, "--exclude", "TC")
    assert code == 2 and locked.name in error and contents(tmp_path / "out") == before


def test_writing_needs_no_private_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.delattr(tempfile, "mkdtemp")
    (tmp_path / "ordinary").mkdir()
    with replacing(tmp_path / "a.txt") as scratch:
        assert scratch.parent.stat().st_mode == (tmp_path / "ordinary").stat().st_mode
        scratch.touch()


def test_an_edit_that_leaves_size_and_times_alone_is_noticed(gas, monkeypatch):
    source, status, stat = Source.of(gas), gas.stat(), Path.stat
    gas.write_bytes(gas.read_bytes().replace(b"Dry", b"Wet"))
    monkeypatch.setattr(Path, "stat", lambda path, **options: status if path == gas else stat(path, **options))
    assert not source.is_intact() and Source.of(gas) != source


def test_a_saved_correction_follows_its_sample_after_reloading(user, footwall, gas, tmp_path):
    footwall("discriminant", gas, "--class", "Fluid", "--correct", "2:Fluid=Water", "--save", tmp_path / "a.footwall")
    header, first, *rest = gas.read_text().splitlines()
    gas.write_text("\n".join([header, first.replace("1916.3", "1900"), first, *rest]))
    user.window.open_paths([tmp_path / "a.footwall"])
    user.settle()
    user.press("F5")
    assert user.bench.result.table.frame["Fluid"][:3].tolist() == ["Dry", "Dry", "Water"]


def test_the_second_window_asks_before_saving_over_the_first(user, gas, tmp_path):
    path, other = tmp_path / "a.footwall", User()
    save_project({"discriminant": discriminant.Study(table=TableSource.of(gas))}, path)
    try:
        for each, threshold in ((user, 5), (other, 6)):
            each.window.open_paths([path])
            each.settle()
            each.type("f_enter", threshold)
        user.press("Ctrl+S")
        other.press("Ctrl+S")
        assert "changed by another window" in other.dialog.text()
        other.click("cancel")
        assert open_project(path)["discriminant"].selection.f_enter == 5
        other.press("Ctrl+S")
        other.click("save over it")
        other.press("Ctrl+S")
        assert other.dialog is None and open_project(path)["discriminant"].selection.f_enter == 6
    finally:
        other.leave()


def test_opening_data_asks_before_replacing_a_hand_built_network(user, cases, gas):
    user.window.open_paths([cases / "projects/bowtie_gate.footwall"])
    user.settle()
    built = user.bench.study
    for answer in ("cancel", "replace it"):
        assert user.bench.study == built
        user.press("Ctrl+D")
        user.give_files(gas)
        user.accept_import()
        user.click(answer)
    assert user.bench.study.table.name == "gas.csv"


def test_an_outdated_network_is_not_exported(user, monkeypatch):
    user.open_example("causal", "crashes")

    def endless(study, progress):
        while True:
            progress(0, "Waiting")

    monkeypatch.setattr(causal, "analyse", endless)
    user.bench.set("Change seed", "seed", 5)
    user.click("export network", wait=False)
    assert user.dialog is None and "not up to date" in user.refusal
    user.press("Escape")
    user.click("export network")
    assert user.dialog is None


def test_reload_follows_the_copy_that_was_opened_last(user, gas, tmp_path):
    (tmp_path / "copy").mkdir()
    copy = Path(shutil.copy(gas, tmp_path / "copy"))
    user.open_data("discriminant", gas)
    user.press("Ctrl+D")
    user.give_files(copy)
    user.accept_import()
    copy.write_text("\n".join(copy.read_text().splitlines()[:-1]))
    user.press("F5")
    assert len(user.bench.result.table) == 29


def test_a_received_project_shows_its_paths_and_takes_no_other_file(user, gas, tmp_path, monkeypatch):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/gas.csv").write_text(gas.read_text().replace("Dry", "CANARY"))
    (tmp_path / "private/key.txt").write_text("SECRET")
    path = tmp_path / "received.footwall"
    save_project({"discriminant": discriminant.Study(table=TableSource.of(gas))}, path)
    rewrite(path, lambda manifest: first_file(manifest).update(origin="private/gas.csv"))
    user.window.open_paths([path])
    user.settle()
    user.press("F5")
    assert isinstance(user.dialog, QMessageBox) and str(tmp_path / "private/gas.csv") in user.dialog.text()
    user.press("Return")
    assert "CANARY" not in user.bench.result.sample.classes
    user.press("F5")
    user.click("read these files")
    assert "CANARY" in user.bench.result.sample.classes

    rewrite(path, lambda manifest: first_file(manifest).update(path="private/gas.csv", members=["gas.csv", "key.txt"]))
    study = map_sources(open_project(path)["discriminant"], lambda source: source.reloaded().kept())
    save_project({"discriminant": study}, tmp_path / "sent back.footwall")
    with zipfile.ZipFile(tmp_path / "sent back.footwall") as archive:
        assert not any(b"SECRET" in archive.read(name) for name in archive.namelist())
    assert sources_of(study)[0].members == ("gas.csv",)


def test_a_job_that_exits_frees_its_channel(user):
    runner, seen = user.window.workspace.runner, []

    def panic(_):
        raise SystemExit(3)

    runner.submit("channel", panic, seen.append, lambda error: seen.append(type(error.__cause__)))
    user.settle()
    runner.submit("channel", lambda _: "next", seen.append, seen.append)
    user.settle()
    assert seen == [SystemExit, "next"]


def test_roles_units_and_blanks_change_by_a_click_or_a_flag(user, footwall, gas):
    flags = ("--role", "C1=identifier", "--role", "Depth=measurement", "--unit", "TC=ppm")
    by_flag = json.loads(footwall("discriminant", gas, "--class", "Fluid", *flags, "--json")[1])["candidates"]
    assert "Depth" in by_flag and "C1" not in by_flag
    user.open_data("discriminant", gas)
    user.view("data")
    for position, control, choice in ((4, "role", "identifier"), (1, "role", "measurement"), (2, "unit", "ppm")):
        user.click_cell(user.bench.data.table.grid, 0, position)
        user.choose(control, choice)
    assert user.bench.result.summary()["candidates"] == by_flag and user.bench.result.table.units == {"TC": "ppm"}
