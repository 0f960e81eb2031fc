"""Set Footwall up in a private environment and start it. Needs only Python.

python run.py                       open the window
python run.py demo --out reports    any other arguments go to `footwall`
python run.py test                  run the tests
python run.py bundle                build a folder that needs no Python
python run.py installer             build the Windows installer
"""

import ctypes
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSION = (ROOT / ".python-version").read_text(encoding="ascii").strip()
"""The newest Python for which every library has a ready-made package."""
CHORES = {
    "test": ("pytest", "-n", "auto", "--maxprocesses=4"),
    "bundle": ("tools.bundle.folder",),
    "installer": ("tools.bundle.installer",),
}

# What Qt loads on Linux, with the Debian or Ubuntu package that holds each.
FOR_DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
FOR_A_WINDOW = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_qt_libraries() -> None:
    wanted = FOR_DRAWING | (FOR_A_WINDOW if os.environ.get("DISPLAY") else {})
    missing = {library: package for library, package in wanted.items() if not loads(library)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing["a font"] = "fonts-dejavu-core fonts-wqy-microhei"
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    install = [*sudo, "apt-get", "install", "-y", *" ".join(missing.values()).split()]
    print(f"Qt needs {', '.join(missing)}. On Debian or Ubuntu:\n  {' '.join(install)}", file=sys.stderr)
    if shutil.which("apt-get") and (not sudo or (sys.stdin.isatty() and input("Run that now? [y/N] ").lower() == "y")):
        subprocess.run([*sudo, "apt-get", "update"], stdout=sys.stderr, check=False)
        subprocess.run(install, stdout=sys.stderr, check=True)


def suitable_python() -> str:
    """This Python if it is the pinned version, or else one of that version that is installed beside it."""
    if sys.version.startswith(f"{VERSION}."):
        return sys.executable
    launcher = ["py", f"-{VERSION}"] if os.name == "nt" else [f"python{VERSION}"]
    if shutil.which(launcher[0]):
        found = subprocess.run([*launcher, "-c", "import sys; print(sys.executable)"], capture_output=True, cwd=ROOT)
        if not found.returncode:
            return os.fsdecode(found.stdout.strip())
    sys.exit(
        f"Footwall needs Python {VERSION}, and this is {platform.python_version()}. Install {VERSION} beside it, from "
        f"python.org or with `uv python install {VERSION}`, and run this again. See docs/installing.md."
    )


def provide_environment(requirements: Path) -> None:
    """Install the pinned versions, unless this very list has been installed already."""
    installed = ENVIRONMENT / requirements.name
    if PYTHON.exists() and installed.exists() and installed.read_bytes() == requirements.read_bytes():
        return
    python = suitable_python()
    print(f"Setting up {ENVIRONMENT}; this takes a few minutes, once.", file=sys.stderr)
    pip_says = subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).stdout if PYTHON.exists() else b""
    if f"(python {VERSION})".encode() not in pip_says:
        subprocess.run([python, "-m", "venv", "--clear", ENVIRONMENT], check=True)
    # Building Qt, GDAL or LLVM from source would take hours, and then fail.
    install = [str(PYTHON), "-u", "-m", "pip", "install", "--only-binary=:all:", "-r", str(requirements)]
    with subprocess.Popen(install, stdout=subprocess.PIPE, text=True, errors="replace") as pip:
        for line in pip.stdout or ():
            if line.startswith(("Collecting", "Installing")):
                print(f"  {line.split(' (from ')[0].split(':')[0].strip()}", file=sys.stderr)
    if pip.returncode:
        sys.exit(
            "The libraries could not be installed. If pip found no matching distribution above, that library has no "
            f"ready-made package for Python {VERSION} on {platform.platform()}. "
            "See docs/installing.md."
        )
    shutil.copyfile(requirements, installed)


def main(arguments: list[str]) -> int:
    chore = CHORES.get(arguments[0]) if arguments else None
    try:
        if sys.platform == "linux":
            provide_qt_libraries()
        provide_environment(ROOT / ("requirements-dev.txt" if chore else "requirements.txt"))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up stopped at: {' '.join(map(str, error.cmd))}\nOn Debian, Python also needs python3-venv.")
    if chore:
        return subprocess.call([PYTHON, "-m", *chore, *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-P", "-m", "desktop_app", *arguments], env={**os.environ, "PYTHONPATH": str(ROOT)})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
