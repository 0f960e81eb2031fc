"""The prospectivity workbench."""

from ui.files import TABLE_FILES
from ui.introduction import Example, Introduction

_RASTERS = "*.tif *.tiff hdr.adf *.asc *.ers *.grd *.img *.bil *.flt *.gxf *.nc *.jp2 *.dat"
_VECTORS = "*.shp *.gpkg *.geojson *.json *.tab *.mif *.kml *.kmz *.zip *.gdbtable"
GIS_FILES = (
    f"Maps and tables ({_RASTERS} {_VECTORS} *.csv *.tsv *.txt *.xlsx *.xls *.ods);;"
    f"Rasters ({_RASTERS});;Vectors ({_VECTORS});;{TABLE_FILES}"
)

INTRODUCTION = Introduction(
    "Prospectivity",
    "Where is the next deposit likely to be?",
    "Bring known deposits and your evidence as it comes: geology, faults, geochemistry and geophysics, in any "
    "coordinate system. Leave with a map, its uncertainty, ranked targets, and a fair test on unseen ground.",
    GIS_FILES,
    (
        Example(
            "murchison",
            "Murchison gold",
            "255 gold deposits in Western Australia, mapped from the distance to faults and to greenstone.",
            "Watkins and Hickman 1990, Geological Survey of Western Australia",
        ),
    ),
    blank_start="Start an empty study",
)
