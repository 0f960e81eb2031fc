"""The views and the report of an expert's risk model."""
