"""A result as maps and files. Nothing computes from these."""
