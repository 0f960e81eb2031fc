"""Choosing the variables, stepwise or by exact best subset."""
