import pytest

from algorithms.tables import TableSource, load_table


@pytest.fixture
def source(tmp_path):
    def make(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return TableSource.of(tmp_path / name, **options)

    return make


@pytest.fixture
def read(source):
    return lambda content, name="table.csv", **options: load_table(source(content, name, **options))


@pytest.fixture
def cells():
    """A column as a list, with None where it is missing."""
    return lambda table, name: table.frame[name].astype(object).where(table.frame[name].notna(), None).tolist()
