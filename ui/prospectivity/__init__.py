"""The prospectivity workbench."""

from algorithms.messages import message
from ui.shell.introduction import Example, Introduction
from ui.work.files import TABLE_FILES

_RASTERS = "*.tif *.tiff hdr.adf *.asc *.ers *.grd *.img *.bil *.flt *.gxf *.nc *.jp2 *.dat"
_VECTORS = "*.shp *.gpkg *.geojson *.json *.tab *.mif *.kml *.kmz *.zip *.gdbtable"
GIS_FILES = message(
    "Maps and tables ({rasters} {vectors} *.csv *.tsv *.txt *.xlsx *.xls *.ods);;Rasters ({rasters});;Vectors "
    "({vectors});;{table_files}",
    rasters=_RASTERS,
    vectors=_VECTORS,
    table_files=TABLE_FILES,
)

INTRODUCTION = Introduction(
    title=message("Prospectivity"),
    question=message("Where is the next deposit likely to be?"),
    report_title=message("Mineral prospectivity and exploration targets"),
    purpose=message(
        "Bring known deposits and your evidence as it comes: geology, faults, geochemistry and geophysics, in any "
        "coordinate system. Leave with a map, its uncertainty, ranked targets, and a fair test on unseen ground."
    ),
    file_filter=GIS_FILES,
    examples=(
        Example(
            "murchison",
            message("Murchison gold"),
            message("255 gold deposits in Western Australia, mapped from the distance to faults and to greenstone."),
            message("Watkins and Hickman 1990, Geological Survey of Western Australia"),
            report_title=message("Murchison gold targets, Western Australia"),
            provenance=message("Watkins and Hickman (1990), Geological Survey of Western Australia, GPL-2.0-or-later."),
            file="murchison/gold.csv",
        ),
    ),
    blank_start=message("Start an empty study"),
)
