"""The Bayesian least-squares support vector machine, apart from what it is used to classify."""
