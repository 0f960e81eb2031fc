"""Reports: one list of sections, written as HTML or PDF."""
