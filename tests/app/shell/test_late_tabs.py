from dataclasses import replace

import pytest

from roccore.analysis import edits
from tests.app.driving import open_tab
from tests.support import CLINIC


@pytest.mark.parametrize(("meanwhile", "expected"), [(None, "groups"), ("measures", "measures")])
def test_grouping_opens_its_tab_unless_another_was_chosen_meanwhile(window, load, settle, meanwhile, expected):
    source = load(window.session, CLINIC, scores=("marker",)).settings.sources[0]
    window.session.edit(lambda settings: edits.with_source_replaced(settings, 0, replace(source, group="site")))
    assert window.session.pending
    if meanwhile:
        open_tab(window, meanwhile)
    settle(window.session)
    assert window.workspace.drawer.current == expected
