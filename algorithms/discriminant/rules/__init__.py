"""Bayes' rules on the chosen variables, in one stage or several."""
