"""Files that ship with Footwall: examples, icons and report templates."""

from pathlib import Path

FOLDER = Path(__file__).parent
EXAMPLES = FOLDER / "examples"
ICONS = FOLDER / "icons"
TEMPLATES = FOLDER / "templates"
