"""Reading and writing files."""

TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".gz", ".xlsx", ".xlsm", ".xls", ".ods", ".las", ".sav")
