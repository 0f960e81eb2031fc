"""What the user decides about a report. The project keeps one for each workbench."""

from collections.abc import Mapping
from typing import Literal

from algorithms.messages import Text, message
from algorithms.settings import Settings, setting
from desktop_app.language import LANGUAGES

Format = Literal["pdf", "docx", "html"]
FORMATS: dict[Format, Text] = {"pdf": "PDF", "docx": message("Word document"), "html": message("Web page")}
LONGEST_LINE = 200
LONGEST_PARAGRAPH = 20_000


class ReportOptions(Settings):
    """The words, sections, format and language of a workbench's report."""

    title: str = setting("", "Title", "The report's title.", max_length=LONGEST_LINE)
    project: str = setting("", "Project", "The project, site or client, for page 1.", max_length=LONGEST_LINE)
    author: str = setting("", "Author", "Who the report is from.", max_length=LONGEST_LINE)
    date: str = setting("", "Date", "Left blank, the day that the report is written.", max_length=LONGEST_LINE)
    paragraph: str = setting("", "Your paragraph", "Your own words, after the finding.", max_length=LONGEST_PARAGRAPH)
    sections: tuple[tuple[str, bool], ...] = setting((), "Sections", "By id, the sections put in or left out.")
    format: Format = setting("pdf", "Format", "The kind of file to write.", labels=FORMATS)
    language: Literal["en", "zh"] | None = setting(
        None,
        "Language",
        "The report's language, if it is not the program's.",
        labels={None: message("As in the View menu"), **LANGUAGES},
    )


Reports = Mapping[str, ReportOptions]
"""By method."""
