"""Reading and writing files."""

WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".gz", ".zip", *WORKBOOK_ENDINGS, ".las", ".sav", ".dbf")
VECTOR_ENDINGS = (".shp", ".gpkg", ".geojson", ".json", ".tab", ".mif", ".gdb", ".kml", ".kmz")
EVERY_SHEET = "*"
"""In place of a sheet's name: all the sheets that have the first one's columns. No sheet may be called so."""
