"""The steps that prepare a table once it has been read."""
