"""Footwall's methods as a library, free of Qt: build a study, call `analyse`, read the result."""

__version__ = "0.1.0"
