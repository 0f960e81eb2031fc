"""The prospectivity method."""
