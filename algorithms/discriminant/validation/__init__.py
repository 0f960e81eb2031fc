"""Trying the model on samples that it has not seen: held-out folds, and new tables."""
