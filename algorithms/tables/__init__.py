"""Tables: where they come from, how they are prepared, and what their columns hold."""

from algorithms.tables.loading import load_table
from algorithms.tables.source import ReadOptions, TableSource
from algorithms.tables.table import Table

__all__ = ["ReadOptions", "Table", "TableSource", "load_table"]
