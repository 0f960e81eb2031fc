"""The closing sections of every report: the data and the settings that made it."""

import pandas as pd

from algorithms.messages import heading, tr
from algorithms.settings import Settings
from algorithms.sources import sources_of
from desktop_app.listed_settings import listed_settings
from ui.shell.report_content import Section, Tabular


def data_section(study: Settings) -> Section:
    files = pd.DataFrame(
        [(source.name, source.checksum) for source in sources_of(study)], columns=[heading("File"), "SHA-256"]
    )
    return Section(tr("Data"), (Tabular("", files),) if len(files) else (tr("This study reads no file."),))


def settings_section(study: Settings) -> Section:
    rows = [(each.title, each.value, each.path) for each in listed_settings(study) if not each.is_default]
    frame = pd.DataFrame(rows, columns=[heading("Setting"), heading("Value"), heading("Path")])
    return Section(tr("Settings that differ from the defaults"), (Tabular("", frame),) if rows else ())
