"""From the cells of a sheet to a typed table: the header, the rows of data, then each column."""
