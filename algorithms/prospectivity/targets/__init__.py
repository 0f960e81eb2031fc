"""The best ground, as ranked targets and ranked polygons."""
