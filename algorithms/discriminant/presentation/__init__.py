"""A result as tables, equations and files. Nothing computes from these."""
