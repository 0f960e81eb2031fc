"""The charts that the views and the report share."""
