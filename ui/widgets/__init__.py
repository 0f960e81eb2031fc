"""Controls, text and the theme, which know nothing of studies."""
