import errno
import os

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from algorithms.cache import stage
from algorithms.errors import Cancelled, InputError
from algorithms.evaluation import wilson_interval
from algorithms.io.atomic import replacing
from algorithms.io.table_writing import write_table
from algorithms.progress import silent
from algorithms.settings import Settings, setting
from algorithms.sources import Source, refuse_overwriting
from algorithms.tables import TableSource, load_table


class Inner(Settings):
    width: float = setting(1.0, "Kernel width", "", gt=0)


class Outer(Settings):
    parts: tuple[Inner, ...] = (Inner(), Inner())


def test_an_edit_at_a_path_is_a_validated_copy():
    assert [part.width for part in Outer().edit_at("parts.1.width", "2.5").parts] == [1, 2.5]
    with pytest.raises(InputError, match="Kernel width: it should be greater than 0"):
        Outer(parts=[{"width": -1}])
    with pytest.raises(InputError, match="Did you mean 'width'"):
        Outer().edit_at("parts.0.widht", 1)


def test_a_stage_runs_once_for_equal_settings_and_a_cancelled_run_is_not_kept():
    runs = []

    @stage
    def doubled(settings, progress=silent):
        progress(0, "")
        runs.append(settings.width)
        return 2 * settings.width

    def cancel(fraction, phrase):
        raise Cancelled

    with pytest.raises(Cancelled):
        doubled(Inner(), cancel)
    assert [doubled(Inner()), doubled(Inner(), progress=cancel), doubled(Inner(width=2))] == [2, 2, 4]
    assert runs == [1, 2]


def test_wilson_interval_of_newcombes_example():
    """Newcombe 1998, Statistics in Medicine 17, table II."""
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(InputError, match="free some space"), replacing(tmp_path / "a.txt") as scratch:
        scratch.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.txt", "old")]


def test_a_kept_source_outlives_its_original_which_is_still_protected(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n3,44\n")
    kept = TableSource(files=(Source.of(tmp_path / "a.csv").kept(),))
    (tmp_path / "a.csv").write_text("x,y\n5,6\n7,8\n")
    assert load_table(kept).numbers("y").tolist() == [2, 44]
    assert load_table(kept.edit(files=(kept.files[0].reloaded(),))).numbers("y").tolist() == [6, 8]
    with pytest.raises(InputError, match="input files"):
        refuse_overwriting(tmp_path / "a.csv", [kept])


TRICKY = pd.DataFrame({"=name": ["=1+1", "001", "岩", "@SUM(A1)", "-5"], "value": [-1.5, None, 1e-8, 3, 4]})


def test_csv_has_a_mark_for_excel_and_no_live_formula(tmp_path):
    write_table(TRICKY, tmp_path / "a.csv")
    lines = ["\ufeff'=name,value", "'=1+1,-1.5", "001,", "岩,1e-08", "'@SUM(A1),3", "-5,4", ""]
    assert (tmp_path / "a.csv").read_bytes().decode() == "\r\n".join(lines)


def test_xlsx_keeps_text_as_text(tmp_path):
    write_table(TRICKY, tmp_path / "a.xlsx")
    rows = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows == [["=name", "value"], ["=1+1", -1.5], ["001", ""], ["岩", 1e-8], ["@SUM(A1)", 3], ["-5", 4]]
