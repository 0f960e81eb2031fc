"""A discrete Bayesian network by itself: its nodes, gates, inference and layout."""
