"""From files to the parts of a study."""
