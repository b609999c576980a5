import pytest

from roccore.data.store import DataStore
from roccore.settings import File, Source


@pytest.fixture
def save(tmp_path):
    """Writes lines, given as one text with spaces between them or as a list, and gives the File."""

    def save(lines, name="data.csv"):
        path = tmp_path / name
        path.write_text("\n".join(lines.split() if isinstance(lines, str) else lines) + "\n", encoding="utf-8")
        return File(str(path))

    return save


@pytest.fixture
def load(save):
    return lambda lines, **choices: DataStore().load(Source(save(lines), **choices))


@pytest.fixture
def pairs():
    """A data set's (is positive, score) pairs."""

    def pairs(dataset, score=None):
        sample = dataset.sample(score or dataset.source.scores[0])
        return list(zip(sample.is_positive.tolist(), sample.scores.tolist(), strict=True))

    return pairs
