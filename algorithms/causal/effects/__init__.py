"""What each factor does to the outcome, and how sure that is."""
