"""The grid, its cells in memory or on disk, and features placed on it."""
