"""Whether the factors predict the event on rows that they were not learned from."""
