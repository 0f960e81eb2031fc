"""A file for each tab, with its plots."""
