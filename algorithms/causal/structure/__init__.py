"""The graph and its tables: learned, read or typed."""
