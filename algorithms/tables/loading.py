"""From a table's source to the table."""

import pandas as pd

from algorithms.cache import stage
from algorithms.progress import Progress, silent
from algorithms.tables.source import TableSource
from algorithms.tables.table import Table


@stage
def load_table(source: TableSource, progress: Progress = silent) -> Table:
    frame = pd.read_csv(source.files[0].verified_path(), keep_default_na=False, na_values=["", "NA"])
    frame = frame.astype({name: float if kind.kind in "iuf" else "category" for name, kind in frame.dtypes.items()})
    return Table(source.name, frame.set_axis(pd.RangeIndex(1, len(frame) + 1)))
