"""Testing a model on held-out blocks of ground."""
