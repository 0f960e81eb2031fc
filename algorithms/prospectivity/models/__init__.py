"""The models, each of which learns to score ground from a training set."""
