import roccore
from roccore.present.text import numbers
from roccore.settings import File, Settings, Source
from tests.app.driving import choose, click, columns_on_screen, drag, matrix_on_screen, open_dialog, open_tab
from tests.cli.test_same_cases import cohort, long, one_model


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def test_a_plain_file_shows_neither_control(window, load, tmp_path):
    load(window.session, saved(one_model(cohort(), "a"), tmp_path / "plain.csv"))
    section = window.workspace.sources.sections[0]
    assert not section.model.isVisible() and not section.case.isVisible()


def test_each_model_has_its_own_threshold_and_can_be_pooled_on_request(window, load, settle, tmp_path):
    wide = cohort()
    before = load(window.session, saved(long(wide), tmp_path / "long.csv"))
    section = window.workspace.sources.sections[0]
    assert (section.model.currentText(), list(section.scores.rows)) == ("model", ["score [a]", "score [b]"])
    click(section.scores.rows["score [b]"].name)
    settle(window.session)
    drag(window.workspace.plots.plot, (0.6, 0.1), (0.7, 0.1))
    settle(window.session)
    analysis = window.session.analysis
    assert matrix_on_screen(window)["fp"] == ((wide.b >= analysis.point.threshold) & (wide.label == 0)).sum()
    assert analysis.point_of(analysis.results[0]) == before.point
    choose(section.model, "none")
    settle(window.session)
    assert sum(matrix_on_screen(window).values()) == 160
    choose(section.model, "model")
    settle(window.session)
    assert sum(matrix_on_screen(window).values()) == 80


def test_the_comparison_asks_whether_sorted_files_hold_the_same_cases(window, settle, tmp_path):
    wide = cohort(ids="numbered", sort=True)
    paths = [saved(one_model(wide, name), tmp_path / f"{name}.csv") for name in "ab"]
    window.session.open(Settings(tuple(Source(File(str(path))) for path in paths)))
    settle(window.session)
    page = open_tab(window, "comparisons")
    areas, calls, answers = page.blocks["comparisons"], page.blocks["mcnemar"], page.controls
    settle(window.session)
    assert "Are these the same cases?" in areas.note.text() and not calls.view.isVisible()
    click(answers.same)
    settle(window.session)
    assert columns_on_screen(areas.view, "p")[-1][-1] == numbers.p_value(roccore.compare(wide.label, wide.a, wide.b).p)
    assert calls.view.isVisible() and not answers.same.isVisible()
    choose(window.workspace.sources.sections[1].case, "different cases")
    settle(window.session)
    assert areas.note.text() == "Unpaired DeLong test."


def test_repeated_visits_are_asked_about_when_the_file_opens(window, settle, tmp_path):
    window.session.open(Settings((Source(File(str(saved(long(cohort(), "visit"), tmp_path / "visits.csv")))),)))
    settle(window.session)
    dialog = open_dialog(window)
    assert [button.text() for button in dialog.outcome.answers] == ["A curve for each", "One curve"]
    click(dialog.outcome.answers[0])
    settle(window.session)
    assert [source.scores for source in dialog.sources] == [("score",)]  # so that the list shows it ticked
    click(dialog.open_button)
    settle(window.session)
    assert [result.name for result in window.session.analysis.results] == ["a", "b"]
