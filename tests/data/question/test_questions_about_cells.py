"""Percent signs on only some numbers, and words in an encoding that had to be guessed."""

import pytest

from roccore.analysis.rows import columns_as_written
from roccore.data.readers.text import stream
from roccore.data.store import DataStore
from roccore.errors import ChoiceNeeded
from roccore.options.flags import as_flags
from roccore.settings import File, Source

MIXED = "label,score 0,7% 0,7 1,33.3% 1,33.3 1,NA"


def test_a_plain_number_beside_percentages_is_a_question(load):
    with pytest.raises(ChoiceNeeded, match="7% on line 2, 7 on line 3") as asked:
        load(MIXED)
    assert as_flags(asked.value.ways_out) == "--percent ignore|divide"
    with pytest.raises(ChoiceNeeded) as asked:
        load("label,score 0,10% 0,0.2 1,70%")
    assert asked.value.candidates == ("divide", "ignore")


def test_each_answer_gives_its_own_scores(save, pairs):
    store, file = DataStore(), save(MIXED)
    ignored, divided = (store.load(Source(file, percent=rule)) for rule in ("ignore", "divide"))
    assert [score for _label, score in pairs(ignored)] == [7, 7, 33.3, 33.3]
    assert [score for _label, score in pairs(divided)] == [0.07, 7, 0.333, 33.3]
    assert columns_as_written(ignored, ["score"])[0].numbers[:4].tolist() == [7, 7, 33.3, 33.3]
    assert ignored.sample("score").identity != divided.sample("score").identity


@pytest.mark.parametrize("text", ["label,score 0,0 0,10% 1,100%", "label,score,note 0,0,5% 0,0.1,7 1,1,9"])
def test_no_question_where_the_reading_changes_nothing(load, pairs, text):
    assert pairs(load(text)) == [(False, 0), (False, 0.1), (True, 1)]


def test_a_code_among_percentages_is_asked_about_as_a_code(load):
    with pytest.raises(ChoiceNeeded, match="999 lies far"):
        load("label,score 0,10% 0,999 1,70%")


@pytest.mark.parametrize(("usual", "late"), [("10%", "20"), ("10", "20%")])
def test_the_other_spelling_far_down(load, monkeypatch, usual, late):
    monkeypatch.setattr(stream, "CHUNK_BYTES", 2048)
    with pytest.raises(ChoiceNeeded, match="line 3002"):
        load(["label,score", *(f"{row % 2},{usual}" for row in range(3000)), f"1,{late}"])


def test_percentages_in_one_file_of_two(save, pairs):
    positives, negatives = save("score 70 80.5", "a.csv"), save("score 10% 30%", "b.csv")
    with pytest.raises(ChoiceNeeded, match="percent sign"):
        DataStore().load(Source(positives, negatives=negatives))
    dataset = DataStore().load(Source(positives, negatives=negatives, percent="ignore"))
    assert pairs(dataset) == [(True, 70), (True, 80.5), (False, 10), (False, 30)]


def test_percentages_among_weights(load):
    with pytest.raises(ChoiceNeeded, match="percent sign"):
        load("label,score,w 0,0.1,10% 1,0.2,20", weight="w")


@pytest.mark.parametrize(("encoding", "words"), [("gb18030", "阴性 阳性"), ("big5", "甲 乙"), ("cp932", "犬 猫")])
def test_a_question_that_quotes_guessed_text_offers_the_right_encoding(tmp_path, encoding, words):
    first, second = words.split()
    path = tmp_path / "a.csv"
    path.write_bytes(f"label,score\n{first},0.1\n{first},0.4\n{second},0.35\n{second},0.8\n".encode(encoding))
    with pytest.raises(ChoiceNeeded, match="was guessed") as asked:
        DataStore().load(Source(File(str(path))))
    assert as_flags(asked.value.ways_out).startswith("--encoding ")
    assert first in str(asked.value) or encoding in as_flags(asked.value.ways_out)
    assert DataStore().load(Source(File(str(path), encoding=encoding), positive=second)).classes.count(first) == 1


@pytest.mark.parametrize(
    ("text", "encoding", "given"),
    [
        ("label,score\né,1\nè,2\n", "utf-8", None),
        ("label,score\né,1\nè,2\n", "cp1252", "cp1252"),
        ("label,score,Größe\nred,1,a\nblue,2,b\n", "cp1252", None),
    ],
)
def test_other_questions_say_nothing_of_encodings(tmp_path, text, encoding, given):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    with pytest.raises(ChoiceNeeded) as asked:
        DataStore().load(Source(File(str(tmp_path / "a.csv"), encoding=given)))
    assert "encoding" not in f"{asked.value} {as_flags(asked.value.ways_out)}"
