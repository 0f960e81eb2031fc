# What goes into the bundle. PyInstaller runs this with its own names defined.
import os
import re
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent.parent
sys.path.insert(0, str(ROOT))

from tools.bundle.stand_ins import LEFT_OUT

# Imported by name or from compiled code, where PyInstaller cannot see it.
WHOLE_PACKAGES = ("algorithms", "desktop_app", "ui", "attr", "rasterio", "pyogrio", "pyreadstat", "chardet")
BY_NAME = ("sklearn.neighbors._quad_tree", "sklearn.neighbors._partition_nodes", "rasterio.rio.helpers")
WITH_DATA = ("pyogrio", "chardet", "lark", "docx")

UNUSED_MODULES = (
    *LEFT_OUT,
    *"IPython PIL babel hypothesis matplotlib mypy polars pyagrum pygments pytest setuptools tkinter torch".split(),
    # `platform` does without it, and Wine cannot run it.
    "_wmi",
    *"_sqlite3 _ssl pydoc_data sqlite3 ssl".split(),
    *"lxml.html lxml.objectify numba.tests pydantic.v1 pyogrio.tests pyqtgraph.examples".split(),
    *"scipy.io._fast_matrix_market._fmm_core scipy.signal sklearn.cluster sklearn.gaussian_process sklearn.manifold".split(),
    *(f"PySide6.Qt{name}" for name in "DBus Network Qml Quick Test".split()),
    *(f"pyarrow.{name}" for name in "acero dataset flight orc parquet substrait tests".split()),
    *(f"pyarrow._{name}" for name in "acero azurefs dataset flight gcsfs hdfs orc parquet s3fs substrait".split()),
)
UNUSED_FILES = [
    r"\.(c|cc|cpp|h|hpp|lib|a|pxd|pxi|pyi|pyx)$|/tests?/|__pycache__|\.po$|dist-info/(RECORD|sboms)",
    r"^(docx/templates/default-docx-template|pyqtgraph/icons/peegee|sklearn/datasets/images)/",
    r"gdal_data/.*(\.(cmake|gfs|json|png|rsc|svg|xsd)$|grib2|nitf|s57|vdv452)",
    # GDAL and PROJ come three times. `prepare_environment` points all at pyogrio's data, which are the same.
    r"^rasterio/(gdal|proj)_data/|^pyproj/proj_dir/",
    r"arrow_(azure|flight|gcs|s3|python_flight|python_parquet)",
    r"^pyarrow/_(acero|azurefs|dataset|flight|gcsfs|hdfs|orc|parquet|pyarrow_cpp_tests|s3fs|substrait)",
    r"opengl32sw|Qt6(EglFS|Network|OpenGL|Pdf|Qml|Quick|VirtualKeyboard)|translations/(?!qtbase_zh_CN)",
    r"plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations)/",
    r"plugins/imageformats/(lib)?q(?!svg|jpeg)",
    r"plugins/.*(virtualkeyboard|eglfs|linuxfb|minimal|vnc|vkkhrdisplay|direct2d|gtk3)",
]
if os.name == "nt":
    # Windows 10 has the first two. Elsewhere Arrow's core is linked to the rest.
    UNUSED_FILES += [r"^(icu\w+|ucrtbase|api-ms-win-[\w-]+)\.dll$", r"arrow_(acero|dataset|substrait)|parquet\.dll$"]


def used(entries):
    return [entry for entry in entries if not re.search("|".join(UNUSED_FILES), Path(entry[0]).as_posix())]


def pythons_own(entry):
    """Where the system and Python each have a library, such as expat, Python's modules need Python's."""
    name, _, kind = entry
    own = Path(sys.base_prefix, "lib", name)
    return (name, str(own), kind) if os.name != "nt" and kind == "BINARY" and own.is_file() else entry


def is_wanted(module):
    return not module.startswith("rasterio.rio") and not any(module == name or module.startswith(f"{name}.") for name in UNUSED_MODULES)


dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
# numba caches a kernel only if it can see the kernel's source file.
kernels = [file for file in (ROOT / "algorithms").rglob("*.py") if b"numba" in file.read_bytes()]
found = Analysis(
    [str(ROOT / "desktop_app" / "__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*BY_NAME, *(name for package in WHOLE_PACKAGES for name in collect_submodules(package, is_wanted))],
    datas=[
        (str(ROOT / "resources"), "resources"),
        (str(ROOT / "docs"), "resources/manual"),
        (str(ROOT / "LICENSE"), "."),
        *((str(file), str(file.parent.relative_to(ROOT))) for file in kernels),
        *(file for package in WITH_DATA for file in collect_data_files(package)),
        # Each library's licence is in its metadata.
        *(folder for line in dependencies for folder in copy_metadata(Requirement(line).name, recursive=True)),
    ],
    # python-docx finds its templates by way of its own folders, which must then exist.
    module_collection_mode={"docx.parts": "pyc"},
    excludes=list(UNUSED_MODULES),
    runtime_hooks=[str(Path(SPECPATH, "stand_ins.py"))],
    # The libraries' docstrings are over a third of their code.
    optimize=2,
)
modules = PYZ(found.pure)


def program(name, **options):
    shared = {"exclude_binaries": True, "contents_directory": "footwall-libraries", "upx": False}
    return EXE(modules, found.scripts, [("O", None, "OPTION")] * 2, name=name, **shared, **options)


if os.name == "nt":
    # A Windows program has a console or has none. Shells prefer a .com, and Explorer shows the .exe.
    # Both read their code from footwall.pkg, which is named after them.
    beside = {"append_pkg": False, "icon": os.environ["FOOTWALL_ICON"]}
    window, command = program("footwall", console=False, **beside), program("command", console=True, **beside)
    programs = [window, [("footwall.com", command.name, "EXECUTABLE")]]
else:
    programs = [program("footwall")]
COLLECT(*programs, used(map(pythons_own, found.binaries)), used(found.datas), name="footwall", upx=False)
