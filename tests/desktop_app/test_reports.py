import json
import re
import subprocess
import sys
import zipfile

import docx
import pytest
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QPlainTextEdit
from sklearn.datasets import load_iris

from algorithms import causal, discriminant, prospectivity
from algorithms.errors import InputError
from algorithms.notices import warning
from algorithms.progress import silent
from algorithms.study import METHODS, method
from algorithms.tables import TableSource
from desktop_app import language
from desktop_app.listed_settings import changed_settings
from desktop_app.project import open_project, reports_of, save_project
from desktop_app.report import paper
from desktop_app.report.content import report_of
from desktop_app.report.pieces import HEADINGS, Grid, Paragraph, Picture
from desktop_app.report.provenance import example_in
from desktop_app.report.sections import outline_of, sections_of
from desktop_app.report_options import ReportOptions
from desktop_app.snapshots import read_snapshot
from tests.algorithms.causal.made_up import register
from tests.test_messages import pseudo_language  # noqa: F401

TRICKY = "<b>岩 & {name} {{7*7}}"


@pytest.fixture
def irises(tmp_path):
    flowers = load_iris(as_frame=True)
    flowers.data.assign(species=flowers.target_names[flowers.target]).to_csv(tmp_path / "iris.csv", index=False)
    return discriminant.Study(table=TableSource.of(tmp_path / "iris.csv"), class_column="species", classical=True)


def test_word_gets_the_finding_first_and_real_tables(footwall, qapp, tmp_path):
    register(600).rename(columns={"wet": "<b>湿 & wet"}).to_csv(tmp_path / "road.csv", index=False)
    code, output, error = footwall(
        "causal", tmp_path / "road.csv", "--outcome", "skid", "--theta", 0.25, "--out", tmp_path / "out", "--docx"
    )
    assert code == 0, error
    document = docx.Document(tmp_path / "out/report.docx")
    _, _, data, finding = (paragraph.text.replace("\u00a0", " ") for paragraph in document.paragraphs[:4])
    assert "road.csv" in data and finding == output.splitlines()[0]
    rows = [[cell.text for cell in row.cells] for table in document.tables for row in table.rows]
    assert any("<b>湿 & wet" in cells for cells in rows) and len(document.inline_shapes) > 1
    assert ["Theta", "0.25"] in rows and "Seed" not in [cells[0] for cells in rows]
    assert 'instr="PAGE"' in document.sections[0].footer._element.xml


def test_the_dialog_is_remembered_undone_saved_and_honoured_by_run(user, footwall, irises, tmp_path):
    project = tmp_path / "iris.footwall"
    save_project({"discriminant": irises}, project)
    user.press("Ctrl+O")
    user.give_files(project)
    user.press("Ctrl+R")
    user.click("keep")
    assert not user.window.isWindowModified()

    user.press("Ctrl+R")
    for name, text in {"title": TRICKY, "project": "Gaspé", "author": "Field team", "date": "May 1935"}.items():
        user.type(name, text)
    user.keys(user.find("paragraph", QPlainTextEdit), "<script>Sample again.</script>")
    user.click("section statistics")
    user.click("section method")
    user.choose("format", "Word document")
    user.choose("language", "简体中文")
    user.click("go ahead")
    user.give_files(tmp_path / "sent")
    assert user.window.isWindowModified() and not user.refusal
    sent = [paragraph.text for paragraph in docx.Document(tmp_path / "sent.docx").paragraphs]
    assert sent[0] == TRICKY and re.fullmatch("项目：Gaspé.*编写：Field team.*日期：May 1935", sent[1])
    assert sent[4] == "<script>Sample again.</script>" and "完整统计量" in sent and "方法" not in sent
    # SPSS's figure for the irises.
    assert any("146.663" in text for text in sent)
    snapshot = user.window.document.autosave.snapshot
    user.wait_until(snapshot.exists, 10)
    assert read_snapshot(snapshot).reports["discriminant"].title == TRICKY

    user.press("Ctrl+Z")
    assert not user.window.isWindowModified() and not user.window.document.reports
    user.press("Ctrl+Y")
    user.press("Ctrl+S")
    user.press("Ctrl+N")
    user.press("Ctrl+O")
    user.give_files(project)
    user.press("Ctrl+R")
    assert user.find("title").text() == TRICKY and not user.find("section method").isChecked()

    code, output, error = footwall("run", project, "--out", tmp_path / "out")
    assert code == 0 and output.startswith("The model"), error
    assert [it.text for it in docx.Document(tmp_path / "out/discriminant/report.docx").paragraphs] == sent
    page = (tmp_path / "out/discriminant/report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;岩 &amp; {name} {{7*7}}" in page and "<script>" not in page


def test_flags_go_before_what_the_project_remembers(footwall, qapp, irises, tmp_path):
    project, options = tmp_path / "iris.footwall", ReportOptions(title="Old", author="Field team", language="zh")
    save_project({"discriminant": irises}, project, reports={"discriminant": options})
    flags = ("--title", "New", "--report-language", "en", "--section", "all", "--no-section", "charts")
    assert footwall("run", project, "--out", tmp_path / "out", *flags)[0] == 0
    page = (tmp_path / "out/discriminant/report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("<title>New<", "Author: Field team", "five criteria", "exact best subset"))
    assert ">The samples<" not in page and (tmp_path / "out/discriminant/report.pdf").exists()
    code, _, error = footwall("run", project, "--out", tmp_path / "out", "--section", "statistcs")
    assert code == 2 and "Did you mean 'statistics'" in error


def test_saving_studies_alone_keeps_the_reports_and_a_damaged_one_is_named(irises, tmp_path):
    project, reports = tmp_path / "iris.footwall", {"discriminant": ReportOptions(paragraph="Mine")}
    save_project({"discriminant": irises}, project, reports=reports)
    save_project(open_project(project), project)
    assert reports_of(project) == reports
    with zipfile.ZipFile(project, "w") as archive:
        archive.writestr("project.json", json.dumps({"format": 2, "studies": {}, "reports": {"causal": 3}}))
    with pytest.raises(InputError, match="damaged"):
        reports_of(project)


def test_page_1_keeps_to_its_page_and_nothing_is_lost(qapp, irises, monkeypatch):
    result = discriminant.analyse(irises)
    cautions = tuple(warning("Caution {number}. " + "Take care. " * 30, number=number) for number in range(9))
    monkeypatch.setattr(type(result), "notices", property(lambda _: cautions), raising=False)
    words = " ".join(f"word{number}" for number in range(2000))
    report = report_of("discriminant", result, ReportOptions(title="W" * 200, paragraph=words), silent)
    assert len(paper._pages(report.front)) == 1 and any(isinstance(piece, Picture) for piece in report.front)
    pages = paper._pages(report.front + report.rest)
    said = "".join(laid.piece.text for page in pages for _, laid in page if isinstance(laid.piece, Paragraph))
    assert words in said and all(caution.text in said for caution in cautions)
    assert all(top + laid.height <= paper.PAPER_HEIGHT + 1e-6 for page in pages for top, laid in page)


@pytest.mark.parametrize("lines", range(36, 48))
def test_no_page_ends_in_a_heading_and_a_long_table_keeps_every_row(qapp, lines):
    rows = [[str(number)] for number in range(120)]
    table = Grid("Caption", ["n"], ["right"], rows, "")
    pages = paper._pages([*[Paragraph("Line")] * lines, Paragraph("Head", "heading"), Paragraph("Lead"), table])
    assert not any(getattr(page[-1][1].piece, "style", "") in HEADINGS for page in pages)
    assert not any(page[-1][1].piece == Paragraph("Lead") for page in pages)
    assert [row for page in pages for _, laid in page for row in getattr(laid.piece, "rows", ())] == rows


@pytest.mark.parametrize("name", METHODS)
def test_sections_have_ids_of_their_own_and_examples_are_known_by_their_data(qapp, name):
    ids = [section.id for section in sections_of(name)]
    assert len(set(ids)) == len(ids) and all(re.fullmatch("[a-z-]+", each) for each in ids)
    for key, example in method(name).EXAMPLES.items():
        assert example_in(name, example()).key == key


def test_a_target_with_a_note_is_reported_whatever_its_rank(qapp):
    study = prospectivity.EXAMPLES["murchison"]().edit_at("ground.cell", 2000).edit_at("validation.repeats", 1)
    last = prospectivity.analyse(study).targets.table.iloc[-1]
    noted = study.edit_at("targets.notes", [{"x": last["X"], "y": last["Y"], "note": TRICKY}])
    options = ReportOptions(sections=(("all", False), ("targets", True)))
    rows = report_of("prospectivity", prospectivity.analyse(noted), options, silent).rest[1].rows
    assert len(rows) == study.targets.most + 1 and rows[-1][0] == str(int(last["Rank"])) and rows[-1][-1] == TRICKY


def test_the_synthetic_network_is_known_in_another_language(qapp):
    report = report_of("causal", causal.analyse(causal.EXAMPLES["gas-explosion"]()), ReportOptions(), silent)
    language.use_language("zh")
    try:
        chinese = causal.EXAMPLES["gas-explosion"]()
    finally:
        language.use_language("en")
    assert "synthetic" in report.title and example_in("causal", chinese).key == "gas-explosion"


def test_a_users_file_with_an_examples_name_gets_no_credit(qapp, tmp_path):
    (tmp_path / "llobregat_water.csv").write_text("River,Na\na,1\nb,2\n")
    assert (
        example_in("discriminant", discriminant.Study(table=TableSource.of(tmp_path / "llobregat_water.csv"))) is None
    )
    assert example_in("causal", causal.Study()) is None


@pytest.mark.parametrize("name", METHODS)
def test_the_names_of_an_examples_settings_are_translated(pseudo_language, qapp, name):  # noqa: F811
    for example in method(name).EXAMPLES.values():
        for title, _, value in changed_settings(example(), outline_of(name).shown_settings):
            assert title.startswith("⟦") and not re.search(r"⟦\w[\w ]*: ", title + value), (title, value)


def test_every_listed_setting_can_be_set_by_its_path(footwall, tmp_path):
    register(50).to_csv(tmp_path / "road.csv", index=False)
    output = footwall("causal", tmp_path / "road.csv", "--setting", "learning.most_parents=3", "--list-settings")[1]
    assert re.search(r"^learning\.most_parents = 3$", output, re.MULTILINE)


def test_piped_output_is_utf_8_whatever_the_locale(tmp_path, monkeypatch):
    register(50).rename(columns={"wet": "湿"}).to_csv(tmp_path / "road.csv", index=False)
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    command = [sys.executable, "-m", "desktop_app", "causal", tmp_path / "road.csv", "--outcome", "nothing"]
    assert "湿" in subprocess.run(command, capture_output=True).stderr.decode("utf-8")


def test_a_file_from_the_finder_is_announced(qapp, qtbot, tmp_path):
    with qtbot.waitSignal(qapp.file_opened) as heard:
        qapp.sendEvent(qapp, QFileOpenEvent(str(tmp_path / "a.footwall")))
    assert heard.args == [tmp_path / "a.footwall"]


def test_an_analysis_command_takes_the_reports_words_and_saves_them(footwall, qapp, irises, tmp_path):
    command = ("discriminant", tmp_path / "iris.csv", "--class", "species", "--classical")
    flags = ("--title", TRICKY, "--project-name", "Gaspé", "--no-section", "all", "--save", tmp_path / "a.footwall")
    assert footwall(*command, *flags, "--out", tmp_path / "out")[0] == 0
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "Project: Gaspé" in page and "<h2" not in page
    assert reports_of(tmp_path / "a.footwall")["discriminant"].title == TRICKY
