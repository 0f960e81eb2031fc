"""The frame that the three workbenches share."""
