import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from app.dialogs.importing.dialog import ImportDialog
from roccore.data import store
from roccore.data.store import DataStore
from roccore.settings import File, Source

CASES = Path(__file__).parents[2] / "cases"


class User:
    """Works one dialog by mouse and keys, and waits for each answer."""

    def __init__(self, qtbot, session, settle, folder):
        self.qtbot, self.session, self.folder = qtbot, session, folder
        self.wait = lambda: settle(session)

    def file(self, content, name="data.csv"):
        if "." in content and " " not in content:
            return File(str(CASES / content))
        (self.folder / name).write_text("\n".join(content.split()) + "\n", encoding="utf-8")
        return File(str(self.folder / name))

    def open(self, content, second=None, **choices):
        source = Source(self.file(content), **choices)
        self.dialog = ImportDialog(
            DataStore(True), source, self.session.jobs, second=second and self.file(second, "b.csv")
        )
        self.qtbot.addWidget(self.dialog)
        with self.qtbot.waitActive(self.dialog):
            self.dialog.open()
        self.wait()
        return self.dialog

    def click(self, button):
        assert button.isVisible()
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        self.wait()

    def answer(self, text):
        self.click(next(button for button in self.dialog.outcome.answers if button.text() == text))

    def choose(self, choice, text):
        assert choice.isVisible()
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
        self.press(Qt.Key.Key_Return, choice.view())

    def press(self, key, widget=None):
        self.qtbot.keyClick(widget or self.dialog.focusWidget(), key)
        self.wait()

    @property
    def counts(self):
        return [label.text() for label in self.dialog.outcome.counts]

    def accept(self):
        self.click(self.dialog.open_button)
        assert self.dialog.result() == ImportDialog.DialogCode.Accepted
        return self.dialog.sources


@pytest.fixture
def user(qtbot, session, settle, tmp_path):
    return User(qtbot, session, settle, tmp_path)


def test_it_shows_the_guesses_and_fits_a_small_screen(user):
    dialog = user.open("with_index.csv")
    assert dialog.preview.roles == {"y_true": "truth", "y_prob": "score"}
    assert user.counts == ["12 positive (1)", "12 negative (0)"]
    assert dialog.preview.verticalHeaderItem(0).text() == "2"
    assert dialog.width() <= 1280
    assert dialog.height() <= 660
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == [dialog]


def test_nothing_is_read_on_the_gui_thread(user, monkeypatch):
    threads, real = set(), store.open_table
    monkeypatch.setattr(store, "open_table", lambda file: threads.add(threading.current_thread()) or real(file))
    user.open("genuine.csv", "impostor.csv")
    assert threads
    assert threading.main_thread() not in threads


def test_a_question_is_answered_by_keyboard_alone(user):
    dialog = user.open("unclear_labels.csv")
    user.press(Qt.Key.Key_Return)
    assert dialog.isVisible()
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Space, Qt.Key.Key_Return):
        user.press(key)
    assert (dialog.isVisible(), dialog.sources[0].positive) == (False, "red")


def test_the_first_answer_about_a_missing_code_leaves_it_out(user):
    dialog = user.open("label,score 0,1.5 1,3.2 0,999.9 1,2.8 0,2.1")
    assert dialog.outcome.answers[0].text() == "Leave out"
    user.answer("Leave out")
    assert user.counts == ["2 positive (1)", "2 negative (0)"]


def test_one_problem_after_another_each_with_its_fix(user):
    dialog = user.open("result,score yes,.9 no,<0.01 unsure,.5 no,.3 yes,.6")
    user.answer("Leave out")
    assert "<0.01" in dialog.outcome.message.text()
    user.answer("Rank lowest")
    assert user.counts == ["2 positive (yes)", "2 negative (no)"]
    user.choose(dialog.form.label_rules.fields[0].choice, "Count as positive")
    user.choose(dialog.form.text_rules.fields[0].choice, "Leave out")
    assert user.counts == ["3 positive (yes, unsure)", "1 negative (no)"]
    [source] = user.accept()
    assert (source.label_rules, source.text_rules) == ({"unsure": "positive"}, {"<0.01": "omit"})


def test_the_order_of_words_is_confirmed_or_changed(user):
    dialog = user.open("label,risk 0,low 1,high 1,medium")
    assert not dialog.open_button.isEnabled()
    user.answer("Use this order")
    assert dialog.sources[0].levels == {"risk": ("low", "medium", "high")}
    user.click(dialog.form.order.down)
    assert user.accept()[0].levels == {"risk": ("medium", "low", "high")}


def test_truth_scores_and_structure(user):
    dialog = user.open("a,b,x,z,w 0,1,.5,3.5,2 1,1,.7,1.5,3 1,0,.2,2.5,4")
    user.answer("b")
    dialog.form.scores.setCurrentRow(dialog.form.scores.texts.index("z"))
    user.press(Qt.Key.Key_Space, dialog.form.scores)
    user.click(dialog.form.structure_fold.heading)
    user.choose(dialog.form.structure["frequency"].choice, "w")
    assert user.counts == ["5 positive (1)", "4 negative (0)"]
    [source] = user.accept()
    assert (source.label, source.scores, source.frequency) == ("b", ("x", "z"), "w")


@pytest.mark.parametrize(
    ("content", "layout", "counts"),
    [
        ("x,a,b 1,3,9 2,5,4 3,8,1", "Counts for each score", ["16 positive (a)", "14 negative (b)"]),
        ("a,b .9,.1 .8,.2 .7,", "A column for each class", ["3 positive (a)", "2 negative (b)"]),
        (
            "a,b,x p,p,.9 p,q,.1 q,r,.2",
            "Positive when two columns are equal",
            ["1 positive (same)", "2 negative (different)"],
        ),
    ],
)
def test_layouts_in_one_file(user, content, layout, counts):
    dialog = user.open(content)
    user.choose(dialog.form.layouts, layout)
    assert user.counts == counts
    user.choose(dialog.form.pair[0].choice, "b")
    [source] = user.accept()
    assert (source.counts or source.class_columns or source.same) == ("b", "a")


def test_a_guessed_layout_survives_a_change_of_the_positive_class(user):
    dialog = user.open("cases,controls .9,.1 .8,.2 .7,")
    user.choose(dialog.form.positive.choice, "controls")
    assert user.counts == ["2 positive (controls)", "3 negative (cases)"]


def test_two_files_can_be_paired_in_every_way(user):
    dialog = user.open("impostor.csv", "genuine.csv")
    genuine, impostor = user.file("genuine.csv"), user.file("impostor.csv")
    assert [(source.file, source.negatives) for source in dialog.sources] == [(genuine, impostor)]
    user.click(dialog.form.swap)
    assert [(source.file, source.negatives) for source in dialog.sources] == [(impostor, genuine)]

    dialog = user.open("truth.jsonl", "scores.jsonl")
    assert dialog.preview.roles == {"id": "key", "value": "score"}
    dialog.tabs.setCurrentIndex(1)
    assert dialog.preview.roles == {"id": "key", "same": "truth"}
    user.choose(dialog.form.layouts, "Two files, a curve for each")
    assert not dialog.open_button.isEnabled()

    user.open("four_pairs.csv", "unclear_labels.csv")
    user.answer("red")
    assert [source.positive for source in user.accept()] == ["2", "red"]


def test_a_single_column_asks_for_its_partner(user):
    dialog = user.open("genuine.csv")
    user.answer("A file for each class…")
    chooser = dialog.findChild(QFileDialog)
    name = chooser.findChild(QLineEdit)
    name.setText(str(CASES / "impostor.csv"))
    user.press(Qt.Key.Key_Return, name)
    assert user.counts == ["12 positive", "12 negative"]


def test_reading_options_change_the_preview(user):
    dialog = user.open("excel_german.csv")
    user.click(dialog.form.reading_fold.heading)
    user.choose(dialog.form.reading.fields["encoding"].choice, "Cyrillic")
    [source] = user.accept()
    assert source.file == replace(user.file("excel_german.csv"), encoding="cp1251")
    assert source.scores == ("Größe (µm)".encode("cp1252").decode("cp1251"),)


def test_a_wrong_sheet_can_be_put_right(user):
    dialog = user.open("workbook.xlsx")
    choice = dialog.form.sheet.choice
    user.choose(choice, choice.itemText(0))
    assert not dialog.open_button.isEnabled()
    user.choose(choice, "Data")
    assert user.counts == ["12 positive (case)", "12 negative (control)"]


def test_a_file_that_cannot_be_read_says_so_in_place(user):
    dialog = user.open("four_pairs.csv", "empty.csv")
    assert "empty" in dialog.outcome.message.text()
    assert (dialog.tabs.currentIndex(), dialog.open_button.isEnabled()) == (1, False)


def test_percent_signs_on_some_scores_are_settled_by_a_click(user):
    dialog = user.open("label,score 0,10% 0,20 1,70% 1,90")
    assert not dialog.form.percent.isVisible()
    assert [dialog.preview.item(row, 1).text() for row in range(2)] == ["10%", "20"]
    user.answer("Read 10% as 0.1")
    user.choose(dialog.form.percent.choice, "Read 10% as 10")
    assert user.accept()[0].percent == "ignore"


def test_two_missing_codes_are_left_out_by_one_click(user):
    user.open("label,score 0,1.5 0,888 0,2 1,4 1,999")
    user.answer("Leave out")
    assert user.counts == ["1 positive (1)", "2 negative (0)"]


def test_garbled_classes_show_the_choice_of_encoding(user):
    (user.folder / "gbk.csv").write_bytes("label,score\n阴性,0.1\n阴性,0.4\n阳性,0.35\n阳性,0.8\n".encode("gbk"))
    dialog = user.open(str(user.folder / "gbk.csv"))
    assert "was guessed" in dialog.outcome.message.text()
    user.choose(dialog.form.reading.fields["encoding"].choice, "Simplified Chinese")
    assert user.counts == ["2 positive (阳性)", "2 negative (阴性)"]
