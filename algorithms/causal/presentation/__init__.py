"""A result as tables and files. Nothing computes from these."""
