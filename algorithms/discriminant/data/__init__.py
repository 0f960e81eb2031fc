"""From the table to the training sample: candidates, derived variables and transforms."""
