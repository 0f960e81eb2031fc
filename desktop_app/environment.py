"""What the program sets for its own process. The library leaves its caller's environment alone."""

import io
import os
import sys
from pathlib import Path

from algorithms.folders import own_folder


def prepare_environment() -> None:
    """Call before GDAL, PROJ, NumPy or numba loads, since each reads these once."""
    # QGIS and ArcGIS leave these pointing at their own versions of the data, which our GDAL and PROJ cannot use.
    for name in ("PROJ_LIB", "PROJ_DATA", "GDAL_DATA", "GDAL_DRIVER_PATH"):
        os.environ.pop(name, None)
    if bundle := getattr(sys, "_MEIPASS", None):
        # A bundle holds one copy of the data for its three GIS libraries.
        os.environ["PROJ_DATA"] = str(Path(bundle, "pyogrio", "proj_data"))
        os.environ["GDAL_DATA"] = str(Path(bundle, "pyogrio", "gdal_data"))
    os.environ["PROJ_NETWORK"] = "OFF"
    # The installation may be read-only.
    os.environ["NUMBA_CACHE_DIR"] = str(own_folder("compiled"))
    # Footwall shares out its own work. On Windows, BLAS's threads crash or hang when two of ours call it at once.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for stream in (sys.stdout, sys.stderr):
        # Windows would give a pipe or a file its ANSI code page, which lacks most of a user's names.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty() and "PYTHONIOENCODING" not in os.environ:
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
