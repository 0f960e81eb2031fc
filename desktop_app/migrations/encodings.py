"""The encodings that format 1 left unsaid."""

import re
from contextlib import suppress

from algorithms.errors import InputError
from algorithms.settings import Settings
from algorithms.sources import map_parts


def with_saved_encodings(study: Settings, version: int) -> Settings:
    """Format 1 saved no guessed encoding. A Chinese name in the study shows that its table was read as GBK."""
    names = re.findall(r"[\u4e00-\u9fff]+", study.model_dump_json()) if version == 1 else []
    if not names:
        return study
    from algorithms.io.text import read_text
    from algorithms.tables import TableSource

    def pinned(table: TableSource) -> TableSource:
        file = table.files[0]
        if table.options.encoding is None and file.is_intact():
            with suppress(InputError):
                if read_text(file.path).encoding == "Windows-1252":
                    text = "".join(read_text(file.path, "gb18030").pieces)
                    return (
                        table.edit_at("options.encoding", "gb18030") if any(name in text for name in names) else table
                    )
        return table

    return map_parts(study, TableSource, pinned)
