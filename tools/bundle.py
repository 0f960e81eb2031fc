"""Build dist/footwall, a folder that runs with no Python and no network: `python run.py bundle`."""

import os
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtGui import QImage

ROOT = Path(__file__).resolve().parent.parent
# Imported by name or from compiled code, where PyInstaller cannot see it.
WHOLE_PACKAGES = ("algorithms", "desktop_app", "ui", "attr", "rasterio", "pyogrio", "pyreadstat", "chardet")
WITH_DATA = ("rasterio", "pyogrio", "pyproj", "pyqtgraph", "chardet", "lark", "docx")
LEFT_OUT = ("matplotlib", "tkinter", "IPython", "pytest", "hypothesis", "mypy", "torch", "PIL", "pyagrum", "polars")


def main() -> None:
    sys.path.insert(0, str(ROOT))
    os.environ["PYTHONPATH"] = str(ROOT)
    with tempfile.TemporaryDirectory() as work:
        icon = Path(work, "footwall.ico")
        QImage(str(ROOT / "resources" / "icons" / "footwall.svg")).save(str(icon))
        # numba caches a kernel only if it can see the kernel's source file.
        folders = {"resources": "resources", "docs": "resources/manual", "algorithms": "algorithms"}
        PyInstaller.__main__.run(
            [
                str(ROOT / "desktop_app" / "__main__.py"),
                *("--name=footwall", "--noconfirm", "--log-level=WARN", f"--paths={ROOT}"),
                *(f"--distpath={ROOT / 'dist'}", f"--workpath={work}", f"--specpath={work}"),
                *([f"--icon={icon}"] if os.name == "nt" else []),
                *(f"--add-data={ROOT / source}{os.pathsep}{target}" for source, target in folders.items()),
                *(f"--collect-submodules={package}" for package in WHOLE_PACKAGES),
                *(f"--collect-data={package}" for package in WITH_DATA),
                *(f"--exclude-module={package}" for package in LEFT_OUT),
            ]
        )
    print(f"Built {ROOT / 'dist' / 'footwall'}")


main()
