"""Build a folder that runs with no Python and no network: `python run.py bundle`."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def write_icon(path: Path) -> None:
    reader = QImageReader(str(ROOT / "resources" / "icons" / "footwall.svg"))
    reader.setScaledSize(QSize(256, 256))
    if not reader.read().save(str(path)):
        raise OSError(f"The icon could not be written to {path}.")


def bytes_in(folder: Path) -> int:
    return sum(file.lstat().st_size for file in folder.rglob("*"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=ROOT / "dist", help="where the folder `footwall` goes")
    into = parser.parse_args().into.resolve()
    with tempfile.TemporaryDirectory() as work:
        write_icon(Path(work, "footwall.ico"))
        os.environ.update(PYTHONPATH=str(ROOT), FOOTWALL_ICON=str(Path(work, "footwall.ico")))
        places = f"--distpath={into}", f"--workpath={work}"
        PyInstaller.__main__.run([str(HERE / "footwall.spec"), "--noconfirm", "--log-level=WARN", *places])
        # Much is left out of the bundle, so a new version of a library could break it.
        program = into / "footwall" / ("footwall.com" if os.name == "nt" else "footwall")
        demo = [program, "demo", "--out", Path(work, "reports"), "--pdf", "--docx"]
        at_home = {**os.environ, "FOOTWALL_HOME": str(Path(work, "home"))}
        if subprocess.run(demo, stdout=subprocess.PIPE, env=at_home).returncode:
            sys.exit("The bundle was built, but cannot run the examples.")
    print(f"Built {into / 'footwall'} ({bytes_in(into / 'footwall') / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
