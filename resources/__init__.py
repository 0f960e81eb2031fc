"""Files that ship with Footwall: examples, icons, translations and report templates."""

from pathlib import Path

FOLDER = Path(__file__).parent
EXAMPLES = FOLDER / "examples"
ICONS = FOLDER / "icons"
LOCALE = FOLDER / "locale"
TEMPLATES = FOLDER / "templates"
