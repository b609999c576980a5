import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from roccore.data.store import DataStore
from roccore.data.table.table import HEAD_ROWS
from roccore.settings import Source


@pytest.fixture
def source(save):
    rows = [f"r{row},{row % 2},{row % 89 / 100},{row % 13 / 2},{'ab'[row % 3 > 0]}" for row in range(HEAD_ROWS * 8)]
    return Source(save(["id,label,score,other,site", *rows]))


def passes(store, source):
    """The columns of each pass over the file from here on."""
    table, found = store.table(source.file), []
    read = table._read
    table._read = lambda names, as_text: found.append(sorted(names)) or read(names, as_text)
    return found


def test_the_command_line_reads_only_what_it_uses_in_one_pass(source):
    store = DataStore(eager=False)
    found = passes(store, source)
    dataset = store.load(source)
    assert found == [["label", "score"]]
    assert np.shares_memory(dataset.sample("score").scores, dataset.table.fetched("score").numbers)


def test_the_window_switches_columns_without_a_second_pass(source):
    store = DataStore(eager=True)
    found = passes(store, source)
    dataset = store.load(source)
    store.load(replace(dataset.source, scores=("other",), positive="0", group="site")).groups("other")
    assert found == [["label", "other", "score", "site"]]


def test_a_resolved_source_names_its_columns_and_loads_from_the_cache(source):
    store = DataStore()
    dataset = store.load(replace(source, label="2", scores=("3",), directions={"3": "lower"}, thresholds={"3": "1"}))
    assert (dataset.source.directions, dataset.source.thresholds) == ({"score": "lower"}, {"score": "1"})
    again = store.load(replace(dataset.source, thresholds={"score": "0.5"}))
    assert again.sample("score") is dataset.sample("score")
    assert again.source == replace(dataset.source, thresholds={"score": "0.5"})


def test_identity_ignores_which_class_is_positive_and_nothing_that_matters(source):
    store = DataStore()
    source = store.load(source).source

    def sample(**changes):
        return store.load(replace(source, **changes)).sample(changes.get("scores", source.scores)[0])

    plain, flipped = sample(), sample(positive="0", direction="lower", group="site")
    assert (flipped.identity, flipped.swapped, plain.swapped) == (plain.identity, True, False)
    assert (flipped.is_positive != plain.is_positive).all()
    others = [sample(scores=("other",)), sample(left_out=(3,)), sample(weight="other"), sample(cluster="site")]
    others += [sample(label="site", positive="b"), DataStore().load(source).sample("score")]
    others += store.load(replace(source, group="site")).groups("score").values()
    assert len({one.identity for one in [plain, *others]}) == len(others) + 1


def test_closing_a_file_gives_its_memory_back_without_the_collector(source):
    store = DataStore(eager=True)
    gc.disable()
    try:
        dataset = store.load(replace(source, group="site"))
        kept = dataset.source
        arrays = [weakref.ref(array) for array in (dataset.sample("score").scores, dataset.class_codes)]
        del dataset
        store.keep([kept])
        assert all(array() is not None for array in arrays)
        store.keep([])
        assert all(array() is None for array in arrays)
    finally:
        gc.enable()


def test_threads_share_one_result(source):
    store = DataStore()
    with ThreadPoolExecutor(4) as pool:
        samples = list(pool.map(lambda _turn: store.load(source).sample("score"), range(8)))
    assert len(set(map(id, samples))) == 1
