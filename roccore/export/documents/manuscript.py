"""The statistical part of a paper, from one analysis or several, with its tables, figures and references numbered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from roccore.analysis import Analysis
from roccore.export.documents.captions import flow_caption, heading_of, paper_figures
from roccore.i18n import _
from roccore.present import methods
from roccore.present.flow_diagram import Box, flow_diagrams
from roccore.present.sections import applicable
from roccore.present.sections.base import Paper, Section
from roccore.present.sheet import Sheet, cell_width
from roccore.present.text import joining
from roccore.present.text.references import WORKS, Sentence
from roccore.tasks import checkpoint

_SHORT = 280  # letters


@dataclass(frozen=True)
class Passage:
    heading: str  # empty where the paper has one analysis
    paragraphs: Sequence[str]


@dataclass(frozen=True)
class Illustration:
    caption: str
    content: Box | Analysis  # a flow diagram, or an analysis whose settings say what to draw


@dataclass
class Manuscript:
    methods: list[Passage] = field(default_factory=list)
    results: list[Passage] = field(default_factory=list)
    tables: list[Sheet] = field(default_factory=list)
    figures: list[Illustration] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    @property
    def chapters(self) -> list[tuple[str, list[Passage]]]:
        return [(_("Statistical methods"), self.methods), (_("Results"), self.results)]

    def paragraph(self, sentences: Iterable[str]) -> str:
        """References are numbered in the order in which they are first cited."""
        return joining.sentences(map(self._cited, sentences))

    def add_table(self, sheet: Sheet, heading: str) -> str:
        self.tables.append(replace(sheet, title=_titled(heading, sheet.title)))
        return table_label(len(self.tables))

    def add_figure(self, caption: str, content: Box | Analysis) -> str:
        self.figures.append(Illustration(caption, content))
        return figure_label(len(self.figures))

    def _cited(self, sentence: str) -> str:
        works = [WORKS[key] for key in sentence.works] if isinstance(sentence, Sentence) else []
        self.references += [work for work in dict.fromkeys(works) if work not in self.references]
        numbers = sorted({self.references.index(work) + 1 for work in works})
        return _before_stop(sentence, _("{text} [{numbers}]"), numbers=",".join(map(str, numbers)))


def table_label(number: int) -> str:
    return _("Table {number}").format(number=number).replace(" ", "\u00a0")


def figure_label(number: int) -> str:
    return _("Figure {number}").format(number=number).replace(" ", "\u00a0")


def manuscript(analyses: Mapping[str, Analysis]) -> Manuscript:
    """`analyses` are by name. Slow."""
    paper = Manuscript()
    headings = [heading_of(analysis) for analysis in analyses.values()]
    if len(set(headings)) < len(headings):
        headings = list(analyses)
    headed = list(zip(headings if len(analyses) > 1 else [""], analyses.values(), strict=True))
    own = [_methods(analysis) for analysis in analyses.values()]
    said = [[sentence for paragraph in each for sentence in paragraph] for each in own]
    general = (each for each in said[0] if isinstance(each, Sentence) and each.general and len(analyses) > 1)
    shared = [sentence for sentence in general if all(sentence in each for each in said)]
    if shared:
        paper.methods.append(Passage("", [paper.paragraph(shared)]))
    for (heading, _analysis), paragraphs in zip(headed, own, strict=True):
        texts = (paper.paragraph(each for each in paragraph if each not in shared) for paragraph in paragraphs)
        paper.methods.append(Passage(heading, _gathered(texts)))
    for (heading, analysis), figures in zip(headed, paper_figures(list(analyses.values())), strict=True):
        paper.results.append(Passage(heading, _gathered(_results(paper, analysis, heading, figures))))
    return paper


def _sections(analysis: Analysis) -> Iterator[tuple[Section, Paper]]:
    for section in applicable(analysis):
        checkpoint()
        if section.paper:
            yield section, section.paper


def _methods(analysis: Analysis) -> list[list[str]]:
    by_title: dict[str, list[str]] = {}
    for section, part in _sections(analysis):
        by_title.setdefault(section.title, []).extend((part.methods or section.methods)(analysis))
    study = [*methods.data(analysis, in_paper=True), *methods.thresholds(analysis, in_paper=True)]
    return [study, *by_title.values(), list(methods.software(analysis))]


def _results(
    paper: Manuscript, analysis: Analysis, heading: str, drawn: Sequence[tuple[str, Analysis]]
) -> Iterator[str]:
    """A paragraph for each section. Its first sentence points to its tables."""
    opening = []
    for result, box in flow_diagrams(analysis):
        label = paper.add_figure(paper.paragraph([flow_caption(result)]), box)
        opening.append(_pointing(_included(result.dataset.without_horizon(result.timeless_name), box), [label]))
    figures = [paper.add_figure(caption, shown) for caption, shown in drawn]
    for section, part in _sections(analysis):
        if not section.is_wanted(analysis, ()):
            continue
        sheets = filter(None, (make(analysis) for make in part.tables))
        labels = [paper.add_table(sheet, heading) for sheet in sheets] + figures
        sentences = list(part.results(analysis))
        if sentences:
            sentences[0] = _pointing(sentences[0], labels)
        elif labels:
            sentences = [_("Further results are in {tables}.").format(tables=joining.series(labels))]
        yield paper.paragraph([*opening, *sentences])
        opening, figures = [], []


def _gathered(paragraphs: Iterable[str]) -> list[str]:
    """A short paragraph runs on into the next."""
    gathered: list[str] = []
    for text in filter(None, paragraphs):
        if gathered and cell_width(gathered[-1]) < _SHORT:
            gathered[-1] = joining.sentences((gathered[-1], text))
        else:
            gathered.append(text)
    return gathered


def _included(score: str, box: Box) -> str:
    def analysed(each: Box) -> float:
        has_arms = any(child.children for child in each.children)
        return sum(map(analysed, each.children)) if has_arms else each.count

    text = (
        _("Of {read:,.0f} observations, {used:,.0f} were analysed for {score}.")
        if analysed(box) < box.count
        else _("All {read:,.0f} observations were analysed for {score}.")
    )
    return text.format(read=box.count, used=analysed(box), score=score)


def _pointing(sentence: str, labels: Sequence[str]) -> str:
    return _before_stop(sentence, _("{text} ({labels})"), labels=joining.items(labels))


def _before_stop(sentence: str, template: str, **added: str) -> str:
    if not all(added.values()):
        return sentence
    text = sentence[:-1] if sentence.endswith((".", "。")) else sentence
    return template.format(text=text, **added) + sentence[len(text) :]


def _titled(heading: str, title: str) -> str:
    return _("{text} ({labels})").format(text=title, labels=heading) if heading else title
