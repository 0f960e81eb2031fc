"""Qt widgets. They show results and compute nothing."""
