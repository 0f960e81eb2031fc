"""Tables: where they come from, how they are prepared, and what their columns hold."""

from algorithms.tables.loading import load_table
from algorithms.tables.options import ReadOptions, Role
from algorithms.tables.source import Correct, Declare, DeclareMissing, Derive, Join, Keep, TableSource
from algorithms.tables.table import Table

__all__ = [
    "Correct",
    "Declare",
    "DeclareMissing",
    "Derive",
    "Join",
    "Keep",
    "ReadOptions",
    "Role",
    "Table",
    "TableSource",
    "load_table",
]
