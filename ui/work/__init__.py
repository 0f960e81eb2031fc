"""The open studies, their undo stack, background jobs and files."""
