import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def python_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if python_in(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    import runpy

    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.py").write_text("\n".join(python_in(page)), encoding="utf-8")
    runpy.run_path("example.py")
    assert capsys.readouterr().out


def test_every_link_and_picture_exists():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_reference_lists_what_the_library_exports():
    from tools import reference

    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "Run python -m tools.reference"
