import re
import zipfile
from dataclasses import replace
from pathlib import Path

import docx
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from roccore.analysis import Analyzer, edits, named
from roccore.errors import InputError
from roccore.export import ExportOptions, export
from roccore.export.documents.manuscript import manuscript
from roccore.present.flow_diagram import flow_diagrams
from roccore.present.sections.paper_table import COLUMNS
from roccore.present.text.references import WORKS
from roccore.settings import FigureStyle, File, Holdout, Settings, Source

COHORT = Path(__file__).parents[2] / "reference" / "cohort.csv"
PLAIN = Source(File(str(COHORT)), label="advanced", scores=("protein", "enzyme"))
SPLIT = replace(
    PLAIN, scores=("panel", "enzyme"), combinations={"panel": ("enzyme", "protein")}, develop_on="cohort=derivation"
)
FOLLOWED = replace(PLAIN, label="status", positive="1", censored="0", time="months", horizons=(36,))


def settings_of(source, **more):
    return edits.with_methods(Settings((source,), figure=FigureStyle(dpi=60), **more), resamples=100)


def written(settings, folder, **options):
    export(Analyzer().run(settings), folder / "study.docx", ExportOptions(**options))
    return docx.Document(folder / "study.docx")


def text_of(document):
    return "\n".join(each.text for each in document.paragraphs).replace("\u00a0", " ")


def cells_of(table):
    return [[" ".join(cell.text.split()) for cell in row.cells] for row in table.rows]


@pytest.fixture(scope="module")
def project():
    first = settings_of(SPLIT, name="Stage")
    return replace(named.duplicated(first, "Survival"), sources=(FOLLOWED,))


@pytest.fixture(scope="module")
def paper(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("word")
    return written(project, folder), folder / "study.docx"


def test_the_summary_table_and_the_results_agree_with_a_recount(paper):
    rows = pd.read_csv(COHORT).query("cohort == 'derivation'")
    auc = f"{roc_auc_score(rows.advanced, rows.enzyme):.3f}"
    heading, _panel, enzyme = cells_of(paper[0].tables[0])
    assert heading[:3] == ["Score", "n", "AUC (95% CI)"]
    assert enzyme[:2] == ["enzyme", str(len(rows))]
    assert enzyme[2].startswith(auc)
    assert re.search(rf"{auc} \(95% CI [\d.–]+\) for enzyme", text_of(paper[0]))


def test_a_table_has_three_lines_and_a_repeating_heading(paper):
    [table] = paper[0].element.xpath("(//w:tbl)[1]")
    sides = [{each.tag.split("}")[1] for each in row.xpath(".//w:tcBorders/*")} for row in table.xpath("w:tr")]
    assert sides == [{"top", "bottom"}, set(), {"bottom"}]
    assert len(table.xpath(".//w:tblHeader")) == 1


def test_tables_figures_and_references_are_cited_in_the_order_of_their_numbers(paper):
    text = text_of(paper[0])
    body = text[: text.index("\nReferences\n")]
    for kind in ("Table", "Figure"):
        captions = re.findall(rf"^{kind} (\d+)\. ", text, re.MULTILINE)
        assert len(captions) > 3
        assert re.findall(rf"{kind} (\d+)", body) == captions == [str(at + 1) for at in range(len(captions))]
    cited = dict.fromkeys(number for group in re.findall(r"\[([\d,]+)\]", text) for number in group.split(","))
    assert list(cited) == re.findall(r"^(\d+)\.\t", text, re.MULTILINE)
    assert [key for key in ("delong", "blanche", "stard", "obuchowski", "firth") if WORKS[key] in text] == [
        "delong",
        "blanche",
        "stard",
    ]


def test_all_analyses_go_in_unless_some_are_named(paper, project, tmp_path):
    assert [each.text for each in paper[0].paragraphs if each.style.name == "Heading 2"] == ["Stage", "Survival"] * 2
    assert text_of(paper[0]).count("was done with ROC Explorer") == 1
    alone = text_of(written(project, tmp_path, analyses=("Stage",)))
    assert "cross-validated AUC" in alone
    assert "censor" not in alone


def test_an_analysis_that_fails_is_named_and_nothing_is_written(project, tmp_path):
    broken = replace(project, others=(replace(project.others[0], sources=(replace(PLAIN, label="gone"),)),))
    with pytest.raises(InputError, match="“Stage” cannot go into the document"):
        written(broken, tmp_path)
    assert not list(tmp_path.iterdir())


def test_it_names_no_author_folder_or_row(paper):
    assert paper[0].core_properties.author == paper[0].core_properties.last_modified_by == ""
    with zipfile.ZipFile(paper[1]) as archive:
        everything = b"".join(archive.read(name) for name in archive.namelist() if not name.endswith(".png"))
    assert not [
        word for word in (str(COHORT.parent), "P001", "python-docx", "thumbnail") if word.encode() in everything
    ]


def test_names_stay_text(tmp_path):
    name = "</w:t>&{a}[1] =A1\x07"
    pd.read_csv(COHORT).rename(columns={"enzyme": name}).to_csv(tmp_path / "odd.csv", index=False)
    document = written(settings_of(replace(PLAIN, file=File(str(tmp_path / "odd.csv")), scores=(name,))), tmp_path)
    assert document.tables[0].cell(1, 0).text.startswith(name[:-1])
    assert f"for {name[:-1]}" in text_of(document)


def test_a_table_wider_than_the_page_is_continued_without_losing_a_column(tmp_path):
    document = written(edits.with_display(settings_of(PLAIN), columns=COLUMNS), tmp_path)
    count = text_of(document).count("Table 1. ")
    assert count > 1
    assert sum(len(table.columns) - 1 for table in document.tables[:count]) == len(COLUMNS)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"direction": "lower"},
        {"where": ("age>50",), "left_out": (0, 1, 2)},
        {"where": ("age>50",), "left_out": (0, 1, 2), "develop_on": "cohort=derivation"},
        {"develop_on": "protein>35", "scores": ("enzyme",)},
        {"develop_on": "cohort=derivation", "zones": {"": ("30", "38")}, "group": "sex"},
        {"weight": "age"},
        {"frequency": "stage"},
        {"label": "status", "positive": "1", "censored": "0", "time": "months", "horizons": (12, 36)},
        {"label": "relapse", "time": "months", "horizons": (36,), "develop_on": "cohort=derivation"},
    ],
    ids=str,
)
def test_every_box_of_the_flow_diagram_adds_up(change):
    def check(box):
        assert box.count >= 0
        assert not box.parts or sum(count for _name, count in box.parts) == box.count
        below = [*box.children, *filter(None, [box.excluded])]
        assert not below or sum(each.count for each in below) == box.count
        for each in below:
            check(each)

    analysis = Analyzer().run(settings_of(replace(PLAIN, **change)))
    [(_result, root)] = flow_diagrams(analysis)
    assert root.count == (pd.read_csv(COHORT).stage.sum() if "frequency" in change else 420)
    check(root)
    assert manuscript({"": analysis}).tables


def test_the_flow_diagram_ends_in_the_confusion_matrix_of_each_file():
    analysis = Analyzer().run(settings_of(replace(PLAIN, threshold="35"), holdout=Holdout(PLAIN.file)))
    rows = pd.read_csv(COHORT).dropna(subset="protein")
    expected = pd.crosstab(rows.protein >= 35, rows.advanced)[[1, 0]].to_numpy().tolist()
    found = [
        [[count for _name, count in box.parts] for box in root.children[0].children]
        for _result, root in flow_diagrams(analysis)
    ]
    assert found == [expected, expected]


def test_a_copy_with_a_combination_can_go_on_to_follow_up_and_is_headed_by_its_outcome(tmp_path):
    settings = edits.with_source(named.duplicated(settings_of(SPLIT), "Analysis 2"), 0, label="relapse")
    [(button, accept)] = [notice.offer for notice in Analyzer().run(settings).notices if notice.offer]
    assert "drop the combined score" in button
    document = written(edits.with_source(accept(settings), 0, horizons=(36,)), tmp_path)
    headings = [each.text for each in document.paragraphs if each.style.name == "Heading 2"]
    assert headings == ["Outcome: advanced", "Outcome: relapse by 36 months"] * 2


def test_an_arrowhead_points_at_every_box_of_the_flow_diagram_but_the_first(tmp_path):
    diagram = written(settings_of(PLAIN), tmp_path).element.xpath("//w:tbl")[-1]
    letters = "".join(diagram.xpath(".//w:t/text()"))
    assert (letters.count("▼"), letters.count("►"), letters.count("Excluded")) == (3, 1, 1)


def test_a_verification_paper_states_its_error_rates(tmp_path):
    (tmp_path / "trials.csv").write_text("label,score\n" + "".join(f"0,{n}\n1,{n + 320}\n" for n in range(400)))
    settings = edits.with_display(settings_of(Source(File(str(tmp_path / "trials.csv")))), view="det")
    text = text_of(written(settings, tmp_path))
    assert "The equal error rate of score was 10.0% (95% CI" in text
    assert "of at most 10%, the true positive rate of score was 90.0% (95% CI" in text
    assert "Detection error trade-off" in text and "Further results" not in text
