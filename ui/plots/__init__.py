"""One of each kind of plot, for any workbench."""
