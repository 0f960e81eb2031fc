"""Reports: one list of sections, written as PDF, Word or HTML."""
