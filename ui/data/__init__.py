"""Importing, viewing and preparing tables."""
