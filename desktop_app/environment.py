"""What the program sets for its own process. The library leaves its caller's environment alone."""

import os

from algorithms.folders import own_folder


def prepare_environment() -> None:
    """Call before GDAL, PROJ or numba loads, since each reads these once."""
    # QGIS and ArcGIS leave these pointing at their own versions of the data, which our GDAL and PROJ cannot use.
    for name in ("PROJ_LIB", "PROJ_DATA", "GDAL_DATA", "GDAL_DRIVER_PATH"):
        os.environ.pop(name, None)
    os.environ["PROJ_NETWORK"] = "OFF"
    # The installation may be read-only.
    os.environ["NUMBA_CACHE_DIR"] = str(own_folder("compiled"))
