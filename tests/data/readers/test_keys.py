"""Keys are read as numbers only where that loses nothing."""

import pytest

from roccore.data.table.keys import key_codes


@pytest.mark.parametrize("odd", ["8", "007", "+7", "-7", "7e0", "x7", "", "99999999999999999", "0"])
def test_a_late_spelling_is_a_key_of_its_own(opened, small_blocks, odd):
    ids = [str(row % 50 * 10**13 + 7) for row in range(6000)]
    ids[5500] = odd
    table = opened("id,score\n" + "".join(f"{one},0.5\n" for one in ids))
    codes, text = key_codes((table, "id"))[0].tolist(), table.fetch_text("id")
    assert len(set(codes)) == len(set(ids)) == len(set(zip(codes, ids, strict=True)))
    assert (codes[5500] < 0) == (not odd)
    assert text.numbers is None
    assert [text.text(row) for row in range(len(ids))] == ids
    assert (table.fetch_keys("id").codes is None) == (odd in ("8", "0"))


def test_text_alone_is_read_without_the_lines_that_are_not_rows(opened, cells, small_blocks):
    lines = [f"{'ab'[row % 2]},{row}" for row in range(6000)]
    lines[5400:5400], lines[3000:3000] = ["site,score"], ["", ","]
    assert cells(opened("\n".join(["site,score", *lines, ""])), ["site"]) == {"site": ["a", "b"] * 3000}
