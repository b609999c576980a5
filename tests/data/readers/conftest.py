import pytest

from roccore.data.readers import open_table
from roccore.data.readers.text import stream
from roccore.settings import File


@pytest.fixture
def opened(tmp_path):
    """Open some text or bytes, or a file that `write(path)` saves."""

    def opened(content, name="data.csv", **choices):
        path = tmp_path / name
        if callable(content):
            content(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_table(File(str(path), **choices))

    return opened


@pytest.fixture(scope="session")
def cells():
    """A table's columns as lists of numbers, texts and None."""

    def cell(column, row):
        if column.codes is not None and column.codes[row] >= 0:
            return column.words[column.codes[row]]
        number = None if column.numbers is None else column.numbers[row].item()
        return number if number == number else None

    def cells(table, names=None):
        columns = table.fetch(names or table.names)
        return {column.name: [cell(column, row) for row in range(len(column))] for column in columns}

    return cells


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a file of a few thousand rows behave like one of millions."""
    monkeypatch.setattr(stream, "CHUNK_BYTES", 2048)
