import csv
import io
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roccore.data.readers.text.records import Records, Syntax, blocks
from roccore.errors import InputError

SEEDS = {
    "a.csv": 'Title\n\nid,y,s\n"a,b",0,0.25\n# c\nc,1,"1,5"\nd,1,22%\ne,0,\n\nTotal,,3\n',
    "a.txt": "# y s\n  0   0,25\n  1   1,5\n  0   3\n",
    "one.csv": "s\n0,25\n1,5\n3\n",
    "a.json": '{"a": {"rows": [{"y": 0, "p": [0.1, 0.9]}, {"y": "1", "m": {"s": null}}]}, "b": {"x": 1}}',
    "rows.json": '[["y", "s"], [0, 0.5], [1, null], [true, "2"]]',
    "a.jsonl": '{"y": 0, "s": 0.5}\n{"y": 1, "s": 0.7}\n\n{"y": true, "s": [1]}\n',
    "a.arff": "@relation r\n@attribute s real\n@attribute y {'a b',c}\n@data\n0.5,'a b'\n?,c\n",
}
SPLINTERS = [*(bytes([byte]) for byte in b"\"',;|\t \n\r#%\\.-01e[]{}:\0\xff\x1a\x1f"), b"\xef\xbb\xbf", b"NA", b""]


def mutated(content, chance):
    content = bytearray(content)
    for _change in range(chance.randint(1, 6)):
        at = chance.randrange(len(content) + 1)
        content[at : at + chance.choice([0, 0, 1, 1, 4, 30])] = chance.choice(SPLINTERS)
    return bytes(content)


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_text_is_read_or_cleanly_refused(opened, name, rounds=250):
    chance = random.Random(name)
    for _round in range(rounds):
        content = mutated(SEEDS[name].encode(), chance)
        choices = chance.choice([{}, {}, {"header": 0}, {"header": 2}, {"separator": ","}, {"decimal": ","}])
        try:
            table = opened(content, name, encoding=chance.choice(["utf-8", "cp1252"]), **choices)
            columns = [table.fetch([column])[0] for column in table.names]
        except InputError as refusal:
            assert "CSV parse error" not in str(refusal), content
            continue
        assert {len(column) for column in [*columns, *table.head.values()]} == {table.rows}, content
        assert (np.diff(table.lines(np.arange(table.rows))) > 0).all(), content


@given(st.text('a,"\n', max_size=40), st.integers(1, 9))
def test_records_are_those_of_the_standard_library(text, size):
    syntax, content = Syntax(","), f"{text}\n".encode()
    records = Records(content, syntax)
    expected = [max(len(row), 1) for row in csv.reader(io.StringIO(content.decode()))]
    assert records.widths().tolist() == (expected if records.open_quote is None else expected[:-1])
    chunks = [content[start : start + size] for start in range(0, len(content), size)]
    cut = [block for block, _is_last in blocks(chunks, syntax, "a")]
    assert b"".join(cut) == content
    assert set(np.cumsum([len(block) for block in cut[:-1]])) <= set(records.ends + 1)
