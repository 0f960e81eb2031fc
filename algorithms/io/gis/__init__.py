"""Rasters, vectors and coordinate systems, read from local files only."""

OFFLINE = {
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",
    "GDAL_HTTP_PROXY": "offline://none",
    "GDAL_HTTPS_PROXY": "offline://none",
    "GDAL_VRT_ENABLE_PYTHON": "NO",
}
"""GDAL options under which any request fails before it connects, should a file get past the choice of drivers."""

Bounds = tuple[float, float, float, float]
"""West, south, east, north."""
