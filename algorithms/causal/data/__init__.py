"""From the table to states: columns, records and cases."""
