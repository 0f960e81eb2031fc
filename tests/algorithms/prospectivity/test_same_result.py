"""The same files give the same figures, however they are opened and whichever routines BLAS picks."""

import json
import os
import platform
import subprocess
import sys

import pytest

from algorithms.prospectivity import EXAMPLES, analyse
from resources import EXAMPLES as FOLDER


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="names an x86 processor")
def test_the_examples_files_give_its_figures_on_the_command_line_with_an_older_processors_routines():
    folder = FOLDER / "murchison"
    files = ["--deposits", folder / "gold.csv", "--evidence", folder / "faults.shp"]
    files += ["--evidence", folder / "greenstone.shp"]
    done = subprocess.run(
        [sys.executable, "-m", "desktop_app", "prospectivity", *files, "--cell", "2000", "--json"],
        env={**os.environ, "OPENBLAS_CORETYPE": "Nehalem"},
        capture_output=True,
        check=True,
    )
    theirs, ours = json.loads(done.stdout), analyse(EXAMPLES["murchison"]().edit_at("ground.cell", 2000)).summary()
    for key in ("validated", "matched", "interval", "matched_interval"):
        assert theirs["auc"]["lssvm"][key] == pytest.approx(ours["auc"]["lssvm"][key], abs=1e-9)
    for key in ("c", "kernel_width", "log_evidence", "unseen_deposits_in_top"):
        assert theirs[key] == pytest.approx(ours[key], rel=1e-7)
