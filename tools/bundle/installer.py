"""Build the Windows installer, on Windows or under Wine: `python run.py installer`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from algorithms import __version__
from tools.bundle.folder import HERE, ROOT, bytes_in, write_icon

BUILT = Path("dist", "windows")


def main() -> None:
    # NSIS's own installer leaves it off the PATH.
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if not makensis:
        sys.exit("The installer is made by NSIS: `winget install NSIS.NSIS`, or `apt-get install nsis` on Debian.")
    python = sys.executable if os.name == "nt" else ROOT / "tools" / "windows-python"
    if subprocess.call([python, "-m", "tools.bundle.folder", "--into", BUILT], cwd=ROOT):
        sys.exit("The Windows folder was not built; the cause is above.")
    bundle, output = ROOT / BUILT / "footwall", ROOT / "dist" / f"footwall-{__version__}-setup.exe"
    with tempfile.TemporaryDirectory() as work:
        write_icon(Path(work, "footwall.ico"))
        defined = {
            "BUNDLE": bundle,
            "ICON": Path(work, "footwall.ico"),
            "OUTPUT": output,
            "VERSION": __version__,
            "KILOBYTES": bytes_in(bundle) // 1024,
        }
        definitions = (f"-D{name}={value}" for name, value in defined.items())
        subprocess.run([makensis, "-V2", "-INPUTCHARSET", "UTF8", *definitions, HERE / "installer.nsi"], check=True)
    print(f"Built {output} ({output.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
