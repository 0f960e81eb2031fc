"""The plots and tables that the views and the report share."""
