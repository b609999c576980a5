"""Scores of the same rows are ranked once, and give the same tests whether that is before or after their sorting."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from roccore.analysis import Analyzer, comparing
from roccore.settings import File, Settings, Source
from roccore.stats.inference import compare


@pytest.fixture
def settings(tmp_path):
    random = np.random.default_rng(0)
    truth = np.arange(200) % 2
    frame = pd.DataFrame({"label": truth, **{name: random.normal(truth) for name in "abcd"}})
    frame.loc[:9, "b"] = np.nan
    frame.to_csv(tmp_path / "scores.csv", index=False)
    return Settings((Source(File(str(tmp_path / "scores.csv")), label="label", scores=tuple("abcd")),))


@pytest.fixture
def ranked(monkeypatch):
    """How many scores each call ranked."""
    calls, real = [], compare.paired_tests

    def counted(truth, columns, *others, **options):
        calls.append(len(columns))
        return real(truth, columns, *others, **options)

    monkeypatch.setattr(compare, "paired_tests", counted)
    return calls


def outcomes(analysis):
    return [test.outcome for test in comparing.area_tests(analysis)]


def test_comparing_ahead_gives_the_same_tests_with_no_more_work(settings, ranked):
    analysis = Analyzer().run(settings, will_compare=True)
    assert ranked == [3]
    ahead = outcomes(analysis)
    assert ranked == [3, 2, 2, 2]
    assert ahead == outcomes(Analyzer().run(settings))


def test_kept_tests_follow_the_settings_that_they_read(settings, ranked):
    analyzer, [source] = Analyzer(), settings.sources
    first = outcomes(analyzer.run(settings))
    ranked.clear()
    assert outcomes(analyzer.run(replace(settings, cutoff="f1"))) == first
    assert 3 not in ranked
    for changed in (
        replace(settings, methods=replace(settings.methods, level=0.9)),
        replace(settings, sources=(replace(source, directions={"c": "lower"}),)),
        replace(settings, sources=(replace(source, positive="0"),)),
    ):
        assert outcomes(analyzer.run(changed)) == outcomes(Analyzer().run(changed)) != first
