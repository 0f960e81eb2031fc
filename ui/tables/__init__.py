"""Showing, importing and preparing tables."""
