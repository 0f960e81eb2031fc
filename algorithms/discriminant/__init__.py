"""The discriminant method."""
