"""The lists and dialogs that edit the study."""
