"""The questions about event rows and transposed tables, answered with the mouse."""

from tests.app.driving import click, drop, open_dialog


def answer(window, settle, path, caption):
    drop(window, path)
    for _step in ("opening", "the dialog's review"):
        settle(window.session)
    dialog = open_dialog(window)
    click(next(button for button in dialog.outcome.answers if button.text() == caption))
    settle(window.session)
    click(dialog.open_button)
    settle(window.session)
    return window.session.analysis.active


def test_a_row_for_each_gene(window, settle, tmp_path):
    path = tmp_path / "genes.csv"
    path.write_text("gene,a,b,c,d,e\nlabel,0,0,1,1,1\nTP53,1.5,3.5,2.5,4.5,5.5\nEGFR,2.1,2.2,2.3,2.4,2.5\n")
    active = answer(window, settle, path, "Turn it round")
    assert (active.key.score, round(active.curve.auc * 6)) == ("TP53", 5)


def test_a_record_with_two_values(window, settle, tmp_path):
    path = tmp_path / "events.csv"
    rows = (f"{n},baseline,{n}.5,\n{n},day 3,{9 - n}.5,\n{n},outcome,,{int(n > 3)}\n" for n in range(1, 7))
    path.write_text("record_id,redcap_event_name,crp,sepsis\n" + "".join(rows))
    active = answer(window, settle, path, "day 3")
    assert (active.sample.account.used, active.curve.auc) == (6, 0)
