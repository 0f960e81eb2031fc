"""Rasters, vectors and coordinate systems, read from local files only."""

import os

# QGIS and ArcGIS leave these pointing at their own versions of the data, which our GDAL and PROJ cannot use.
# They are read when the libraries load, so this package is imported before any of them.
for _name in ("PROJ_LIB", "PROJ_DATA", "GDAL_DATA", "GDAL_DRIVER_PATH"):
    os.environ.pop(_name, None)
os.environ["PROJ_NETWORK"] = "OFF"

OFFLINE = {
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",
    "GDAL_HTTP_PROXY": "offline://none",
    "GDAL_HTTPS_PROXY": "offline://none",
    "GDAL_VRT_ENABLE_PYTHON": "NO",
}
"""GDAL options under which any request fails before it connects, should a file get past the choice of drivers."""

Bounds = tuple[float, float, float, float]
"""West, south, east, north."""
