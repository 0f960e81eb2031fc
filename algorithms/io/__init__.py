"""Reading and writing files."""

WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".gz", ".zip", *WORKBOOK_ENDINGS, ".las", ".sav", ".dbf")
VECTOR_ENDINGS = (".shp", ".gpkg", ".geojson", ".json", ".tab", ".mif", ".gdb", ".kml", ".kmz")
