import gzip

import numpy as np
import pytest

from roccore.data.readers import open_table
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File

PLAIN = "label,score\n0,0.22\n1,0.335\n0,0.5\n1,0.75\n"
LABELS, SCORES = [0, 1, 0, 1], [0.22, 0.335, 0.5, 0.75]
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


def skipped(table):
    return {kind: lines.tolist() for kind, lines in table.skipped.items()}


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.replace(",", separator) for separator in [",", ";", "\t", "|", " ", "    ", ", ", " | ", " ; "]),
        *(GERMAN.replace(";", separator) for separator in [";", "\t", "|", " "]),
        *(PLAIN.replace("\n", end) for end in ["\r\n", "\r", "\r\r\n", "\n\n", ",\n", ",,,\n", " \n"]),
        *(PLAIN.encode(encoding) for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
        PLAIN.strip(),
        PLAIN + "\x1a",
        gzip.compress(PLAIN.encode(), mtime=0),
        gzip.compress(GERMAN.encode("utf-16"), mtime=0),
        '"label","score"\n"0","0,22"\n"1","0,335"\n"0","0,5"\n"1","0,75"\n',
        '"label", "score"\n"0", "0,22"\n"1", "0,335"\n"0", "0,5"\n"1", "0,75"\n',
        "  label   score\n      0    0.22 \n      1   0.335\n      0\t0.5\n      1    0.75\n",
        "label,score\n0,22%\n1,33.5%\n0,50 %\n1,75.0%\n",
        "label,score\n0,.22\n1,+3.35E-01\n0,5e-1\n1,0.7500\n",
        "label,score\n0,0.22,\n1,0.335,\n0,0.5,\n1,0.75,\n",
        "sep=;\n" + GERMAN,
        "# " + PLAIN,
        "# made by a script, on Monday\n# second\n" + PLAIN + "# end\n",
        "Marker study, spring 2020\n\n" + PLAIN,
        "Study,ABC\nCases,4\n\n" + PLAIN,
        "Study 12;\n;\n" + GERMAN + ";\n;\n",
        "```csv\n" + PLAIN + "```\n",
        PLAIN.replace("score\n", "score\n,ng/ml\n"),
        PLAIN.replace("score\n", "score\n(0 or 1),(ng/ml)\n"),
        PLAIN.replace("0.22", "０．２２"),
        PLAIN + "Total,1.805\n",
        PLAIN + "\nMean,0.45\nSD,0.2\n\nSource: our laboratory\n",
        PLAIN + "(4 rows)\n",
        PLAIN.replace("0,0.5\n", "label,score\n0,0.5\n"),
        "label | score\n------+------\n    0 |  0.22\n    1 | 0.335\n    0 |   0.5\n    1 |  0.75\n(4 rows)\n",
    ],
)
def test_habits_give_the_same_table(opened, cells, content):
    table = opened(content)
    found = {name: column for name, column in cells(table).items() if any(column)}
    assert found == {"label": LABELS, "score": SCORES}
    assert cells(open_table(table.file)) == cells(table)
    assert table.head_is_all and table.head["score"].numbers.tolist() == SCORES


@pytest.mark.parametrize(
    ("encoding", "names", "words"),
    [
        ("cp1252", ["Erkrankt", "Größe (µm)"], ["Ödem", "unauffällig"]),
        ("cp1252", ["état", "résultat"], ["négatif", "positif"]),
        ("gbk", ["诊断结果", "模型得分"], ["阳性", "阴性"]),
        ("cp932", ["診断結果", "スコア"], ["陽性", "陰性"]),
        ("cp1251", ["диагноз", "оценка"], ["болен", "здоров"]),
    ],
)
def test_legacy_encodings(opened, cells, encoding, names, words):
    text = ",".join(names) + "\n" + "".join(f"{words[row % 2]},0.{row}\n" for row in range(20))
    assert cells(opened(text.encode(encoding)))[names[0]] == words * 10


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0,0.2\n1,0.7\n", {"column 1": [0, 1], "column 2": [0.2, 0.7]}),
        ("1,5\n0,3\n1,4\n", {"column 1": [1, 0, 1], "column 2": [5, 3, 4]}),
        ("0,22 no\n0,7 yes\n", {"column 1": [0.22, 0.7], "column 2": ["no", "yes"]}),
        ("0,22\n0,7\n0,05\n", {"column 1": [0.22, 0.7, 0.05]}),
        ("wynik\n1,22\n2,7\n3\n", {"wynik": [1.22, 2.7, 3]}),
        ("my score\n1.5\n2.5\n<1\n", {"my score": [1.5, 2.5, "<1"]}),
        ("Title\n\n0,0.2\n1,0.7\n", {"column 1": [0, 1], "column 2": [0.2, 0.7]}),
        ("a,<0.1\nb,0.7\na,0.3\n", {"column 1": ["a", "b", "a"], "column 2": ["<0.1", 0.7, 0.3]}),
        ("y,s\na,failed\nb,0.7\na,0.3\nb,1\n", {"y": ["a", "b", "a", "b"], "s": ["failed", 0.7, 0.3, 1]}),
        ('"y" "s"\n"a b" 0 0.2\n"c" 1 0.7\n', {"column 1": ["a b", "c"], "y": [0, 1], "s": [0.2, 0.7]}),
        ("id\ts\ncase 10\t0.2\ncase 11\t1\n", {"id": ["case 10", "case 11"], "s": [0.2, 1]}),
        ("id, s\ncase 10, 0.2\ncase 11, 1\n", {"id": ["case 10", "case 11"], "s": [0.2, 1]}),
        ("id,s\n100 mg,2\n200 mg,1\n", {"id": ["100 mg", "200 mg"], "s": [2, 1]}),
        ("0,2,\n1,6,<1\n0,2,3\n", {"column 1": [0, 1, 0], "column 2": [2, 6, 2], "column 3": [None, "<1", 3]}),
        ("y,s,note\n0,0.2\n1,0.7\n", {"y": [0, 1], "s": [0.2, 0.7], "note": [None, None]}),
        ("y,s,s\n0,1.5,2\n1,3,4\n", {"y": [0, 1], "s": [1.5, 3], "s (2)": [2, 4]}),
        ("y,0,1\n0,0.8,0.2\n1,0.3,0.7\n", {"y": [0, 1], "0": [0.8, 0.3], "1": [0.2, 0.7]}),
        (",0,1\n0,1,0.2\n1,0,0.7\n", {"column 1": [0, 1], "0": [1, 0], "1": [0.2, 0.7]}),
        ("true class   my score\n0    0.2\n1    0.7\n", {"true class": [0, 1], "my score": [0.2, 0.7]}),
        ("y,s\nill,high\nwell,low\nill,average\n", {"y": ["ill", "well", "ill"], "s": ["high", "low", "average"]}),
        ("id,s\n#1,0.2\n#2,0.7\n#3,1\n", {"id": ["#1", "#2", "#3"], "s": [0.2, 0.7, 1]}),
        ("s,y\n0.1,1\n#N/A,0\n0.7,1\n0.2,0\n", {"s": [0.1, None, 0.7, 0.2], "y": [1, 0, 1, 0]}),
        ('id,s\n5" nail,0.2\n"a ""b"", c",0.7\n', {"id": ['5" nail', 'a "b", c'], "s": [0.2, 0.7]}),
        ("id,y,s\na,0,0.2\nb,1,0.7\nc,,\n", {"id": ["a", "b", "c"], "y": [0, 1, None], "s": [0.2, 0.7, None]}),
        ("y,s\n0,0.2\n1,0.7\n1,not done\n", {"y": [0, 1, 1], "s": [0.2, 0.7, "not done"]}),
        ("y,s\n0,0.2\n1,0.7\n0,0.4\nunsure,0.3\n", {"y": [0, 1, 0, "unsure"], "s": [0.2, 0.7, 0.4, 0.3]}),
        ("y,s\nmin,0.2\nmax,0.7\nmin,0.1\nmax,1\n", {"y": ["min", "max"] * 2, "s": [0.2, 0.7, 0.1, 1]}),
    ],
)
def test_headers_and_rows_are_told_apart(opened, cells, content, expected):
    assert cells(opened(content)) == expected


@pytest.mark.parametrize(
    ("content", "choice", "name", "expected"),
    [
        ("y;s\n0;1,234\n1;2,345\n", {"decimal": ","}, "s", [1.234, 2.345]),
        ("y;s\n0;1,234\n1;2,345\n0;12\n", {"decimal": "."}, "s", [1234, 2345, 12]),
        ("y;s\n0;1,234\n1;2.5\n0;3.5\n1;4,5\n", {"decimal": ","}, "s", [1.234, 2.5, 3.5, 4.5]),
        ("y;s\n0;987\n1;2.345\n", {"decimal": ","}, "s", [987, 2345]),
        ("0,335\n1,684\n0,622\n", {"decimal": ","}, "column 1", [0.335, 1.684, 0.622]),
        ("0,335\n1,684\n0,622\n", {"decimal": "."}, "column 2", [335, 684, 622]),
        ("0,1\n1,0.7\n0,0.2\n1,0.9\n", {"header": 1}, "1", [0.7, 0.2, 0.9]),
        ("0,1\n1,0.7\n0,0.2\n1,0.9\n", {"header": 0}, "column 2", [1, 0.7, 0.2, 0.9]),
    ],
)
def test_ambiguity_is_asked_about(opened, cells, content, choice, name, expected):
    with pytest.raises(ChoiceNeeded) as asked:
        cells(opened(content))
    assert [asked.value.field] == list(choice)
    assert cells(opened(content, **choice))[name] == expected


def test_choices_overrule_guesses(opened, cells):
    table = opened("a:b\né:c\n1:2\n".encode("mac_roman"), separator=":", header=2, encoding="mac_roman")
    assert cells(table) == {"é": [1], "c": [2]}
    assert cells(opened("1\t2\n3\t4\n", separator="tab", header=1)) == {"1": [3], "2": [4]}


@pytest.mark.parametrize("choice", [{"separator": "ab"}, {"encoding": "klingon"}, {"encoding": "hex"}, {"header": 99}])
def test_impossible_choices(opened, choice):
    with pytest.raises(ChoiceNeeded) as asked:
        opened(PLAIN, **choice)
    assert [asked.value.field] == list(choice)


def test_pasted_cells(cells):
    table = open_table(File(pasted=GERMAN.replace(";", "\t")))
    assert cells(table) == {"label": LABELS, "score": SCORES}
    assert table.paths == ()


def test_every_line_is_accounted_for(opened):
    table = opened('Title\n# c\nid,y,s\n"a\nb",0,0.2\n\n# d\nc,1,0.7\n,,\nid,y,s\nd,0\ne,1,0.9\n\nTotal,,1.8\n')
    assert table.fetch(["s"])[0].missing().tolist() == [False, False, True, False]
    assert table.lines(np.arange(4)).tolist() == [4, 8, 11, 12]
    assert skipped(table) == {"title": [1], "comment": [2, 7], "empty": [6, 9, 13], "header": [10], "footer": [14]}
    assert "line 11" in table.notes[0]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("at", [5, 2500])
@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("x;1;<0.01", ["x", 1, "<0.01"]),
        ("x;maybe;0.5", ["x", "maybe", 0.5]),
        ("x;;n/a", ["x", None, None]),
        ("x;1;-", ["x", 1, None]),
        ("x;1;0,25", ["x", 1, 0.25]),
        ("x;1;1,234.5", ["x", 1, 1234.5]),
        ("x;1;1,234", ["x", 1, 1234]),
        ("x;300;22%", ["x", 300, 0.22]),
        ("x;0x1F;−2", ["x", "0x1F", -2]),
        ("x;1", ["x", 1, None]),
        ("x;1;0.5;;", ["x", 1, 0.5]),
        ('"x\n;y";1;0.5', ["x\n;y", 1, 0.5]),
        ("Größe;1;0.5", ["Größe", 1, 0.5]),
        ("", None),
        (";;", None),
        ("# a;1;2", None),
        ("id;y;s", None),
    ],
)
def test_an_oddity_is_read_alike_early_and_late(opened, cells, at, line, row):
    rows = [[f"r{place}", place % 2, place / 8] for place in range(3000)]
    lines = [";".join(map(str, each)).encode() for each in [["id", "y", "s"], *rows]]
    odd = line.encode()
    lines.insert(at + 1, odd)
    rows[at:at] = [row] if row else []
    table = opened(b"\n".join(lines))
    assert not table.head_is_all
    for name, expected in reversed(list(zip(table.names, zip(*rows, strict=True), strict=True))):
        assert cells(table, [name])[name] == list(expected)
        assert table.lines(np.array([at - 1, len(rows) - 1])).tolist() == [at + 1, 3002 + odd.count(b"\n")]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(("usual", "late", "expected"), [("7", "0,5", [7, 0.5]), ("1.234", "0,5", [1234, 0.5])])
def test_a_decimal_mark_first_shown_late(opened, cells, usual, late, expected):
    scores = cells(opened("y;s\n" + f"1;{usual}\n" * 3000 + f"0;{late}\n"))["s"]
    assert [scores[0], scores[-1]] == expected


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("1,0.5,7\n0,0.1\n", "line 3002 has 3 fields"),
        ("1", "cut short.*line 3002"),
        ('1,"0.5\n0,0.1\n', "line 3002 is never closed"),
        ("1,0.\0\0\0\0", "binary"),
        ('1,"1,234"\n', "1,234"),
    ],
)
def test_a_late_fault_is_refused_with_its_line(opened, ending, words):
    table = opened("y,s\n" + "1,5\n0,6\n" * 1500 + ending)
    with pytest.raises(InputError, match=words):
        table.fetch(["s"])


def test_a_gap_in_aligned_columns_is_refused(opened):
    with pytest.raises(InputError, match="line 3 has 2 fields"):
        opened("a y s\n1 0 0.5\n2   0.7\n3 1 0.2\n4 1 0.1\n")


@pytest.mark.usefixtures("small_blocks")
def test_doubles_are_exact(opened):
    scores = np.random.default_rng(0).integers(0, 2**63 - 2**52, 3000).view(np.float64)
    table = opened("y,s\n" + "".join(f"1,{score!r}\n" for score in scores.tolist()))
    labels, found = table.fetch(["y", "s"])
    assert labels.numbers.dtype == np.int8
    assert np.array_equal(found.numbers, scores)


def test_keys_stay_as_written(opened):
    keys = ["007", "7", "7.0", "12345678901234567890123", "12345678901234567890124"]
    table = opened("id,n\n" + "".join(f"{key},{2**60 + place}\n" for place, key in enumerate(keys)))
    assert list(table.fetch_text("id").words) == keys
    assert table.fetch(["n"])[0].numbers.tolist() == [2**60 + place for place in range(5)]
