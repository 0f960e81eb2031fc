"""What stands in a result's place until it comes: the top of the study's table."""

import gzip
import zlib
from contextlib import suppress

from algorithms.errors import InputError
from algorithms.folders import own_folder
from algorithms.io.atomic import scratch_folder
from algorithms.messages import tr
from algorithms.progress import Progress
from algorithms.sources import Source
from algorithms.tables import Table, TableSource, load_table
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import column
from ui.widgets.text import Line
from ui.widgets.view import View

TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".las")
LARGE_BYTES = 1_000_000
TOP_BYTES = 100_000
ROWS_SHOWN = 100


def first_rows(source: TableSource, progress: Progress) -> Table | None:
    """Only a large text file's top is read. Any other is read whole, and the analysis finds it in the cache."""
    file = source.files[0]
    name = file.name.lower().removesuffix(".gz")
    # The analysis says what is wrong with a file.
    with suppress(InputError, OSError, EOFError, zlib.error):
        if not name.endswith(TEXT_ENDINGS) or file.size < LARGE_BYTES:
            return load_table(source.edit(steps=()), progress)
        with (open if name == file.name.lower() else gzip.open)(file.path, "rb") as stream:
            top = stream.read(TOP_BYTES)
        with scratch_folder(own_folder("scratch")) as folder:
            (folder / name).write_bytes(top.rpartition(b"\n")[0])
            return load_table(TableSource(files=(Source.of(folder / name),), options=source.options), progress)
    return None


class FirstRows(View[Table]):
    def build(self) -> None:
        self.grid = FrameTable(tr("Data"), row_names=True)
        self.grid.setObjectName("first rows")
        column(Line(tr("The table's first rows, until the results come"), "muted"), (self.grid, 1), into=self)

    def draw(self, table: Table) -> None:
        styles = dict.fromkeys(table.columns, ColumnStyle(".10g", verbatim=True))
        self.grid.show_frame(table.frame.head(ROWS_SHOWN), styles)
