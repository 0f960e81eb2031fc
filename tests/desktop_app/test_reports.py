import re
import subprocess
import sys

import docx
from PySide6.QtGui import QFileOpenEvent

from tests.algorithms.causal.made_up import register


def test_word_gets_the_finding_first_and_real_tables(footwall, qapp, tmp_path):
    register(600).rename(columns={"wet": "<b>湿 & wet"}).to_csv(tmp_path / "road.csv", index=False)
    code, output, error = footwall(
        "causal", tmp_path / "road.csv", "--outcome", "skid", "--theta", 0.25, "--out", tmp_path / "out", "--docx"
    )
    assert code == 0, error
    document = docx.Document(tmp_path / "out/report.docx")
    byline, _, finding = (paragraph.text.replace("\u00a0", " ") for paragraph in document.paragraphs[:3])
    assert "road.csv" in byline and finding == output.splitlines()[0]
    rows = [[cell.text for cell in row.cells] for table in document.tables for row in table.rows]
    assert any("<b>湿 & wet" in cells for cells in rows) and len(document.inline_shapes) > 1
    paths = [cells[-1] for cells in rows]
    assert "theta" in paths and "seed" not in paths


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
