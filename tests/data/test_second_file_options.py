"""A way out names the option of the file that has the problem."""

import pytest

from roccore.analysis import Analyzer
from roccore.errors import InputError
from roccore.settings import File, Holdout, Settings, Source


@pytest.fixture
def files(tmp_path):
    (tmp_path / "scores.csv").write_text("id,score\na,0.1\nb,0.9\nc,0.4\n")
    (tmp_path / "labels.csv").write_text("id,label\na,0\nb,1\nc,0\n")
    return File(str(tmp_path / "scores.csv")), File(str(tmp_path / "labels.csv"))


def suggested(settings):
    with pytest.raises(InputError) as caught:
        Analyzer().run(settings)
    return [way.option for way in caught.value.ways_out]


@pytest.mark.parametrize("role", ["labels", "negatives"])
def test_a_header_that_is_not_there(files, role):
    good, bad = files[0], File(files[1].path, header=99)
    assert suggested(Settings((Source(good, **{role: bad}),))) == [f"{role}_header"]
    assert suggested(Settings((Source(bad, **{role: good}),))) == ["header"]


def test_the_second_file_of_new_data(files):
    holdout = Holdout(files[0], File(files[1].path, header=99))
    assert suggested(Settings((Source(files[0], labels=files[1]),), holdout=holdout)) == ["apply_second_header"]


def test_a_doubt_about_the_decimal_mark(files, tmp_path):
    (tmp_path / "other.csv").write_text("id\tscore\nd\t1,234\ne\t2,345\n")
    assert suggested(Settings((Source(files[0], negatives=File(str(tmp_path / "other.csv"))),))) == [
        "negatives_decimal"
    ]
