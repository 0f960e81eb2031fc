"""A reader for each table format. Each gives a sheet of text cells, and finds no table in it."""
