"""The Word file: methods, results and references, then the tables and the figures, as journals ask for them."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.shared import Length, Mm
from docx.text.paragraph import Paragraph

from roccore.analysis import Analysis, Analyzer, named
from roccore.errors import InputError
from roccore.export.documents import word_tables
from roccore.export.documents.manuscript import Manuscript, figure_label, manuscript, table_label
from roccore.export.documents.word_styles import (
    SIDEWAYS_WIDTH,
    TALLEST_FIGURE,
    UPRIGHT_WIDTH,
    blank_document,
    set_page,
)
from roccore.export.documents.word_tables import plain
from roccore.export.figure.render import render
from roccore.export.language import check_same_files
from roccore.export.options import ExportOptions
from roccore.i18n import _
from roccore.present.flow_diagram import Box
from roccore.present.text import joining
from roccore.tasks import stage


def paper_of(analysis: Analysis, options: ExportOptions) -> Manuscript:
    """Of the project's analyses that `options` name, or of them all."""
    settings, run = analysis.settings, analysis.run_other or Analyzer().run
    names = named.names(settings)
    places = sorted({named.place_of(settings, name) for name in options.analyses}) or range(len(names))
    found = {}
    for place in places:
        name = names[place]
        try:
            found[name] = analysis if place == settings.place else run(named.switched(settings, name))
        except InputError as error:
            message = _("The analysis “{name}” cannot go into the document. {reason}")
            raise InputError(message.format(name=name, reason=error)) from error
        check_same_files(analysis, found[name])
    stage(_("Working out the tables"))
    return manuscript(found)


def write_word(analysis: Analysis, stream: BinaryIO, options: ExportOptions) -> tuple[str, ...]:
    paper, document = paper_of(analysis, options), blank_document()
    for title, passages in paper.chapters:
        document.add_heading(title, 1)
        for passage in passages:
            if passage.heading:
                document.add_heading(plain(passage.heading), 2)
            for text in passage.paragraphs:
                document.add_paragraph(plain(text))
    document.add_heading(_("References"), 1)
    for number, work in enumerate(paper.references, 1):
        document.add_paragraph(f"{number}.\t{work}", "Bibliography")
    _add_tables(document, paper)
    stage(_("Drawing the figures"))
    warnings = tuple(dict.fromkeys(_add_figures(document, paper)))
    document.save(stream)
    return warnings


def _add_tables(document: Document, paper: Manuscript) -> None:
    sideways = any(word_tables.least_width(sheet) > UPRIGHT_WIDTH.twips for sheet in paper.tables)
    width = (SIDEWAYS_WIDTH if sideways else UPRIGHT_WIDTH).twips
    set_page(document.add_section(), sideways=sideways)
    for number, sheet in enumerate(paper.tables, 1):
        for index, part in enumerate(word_tables.parts(sheet, width)):
            title = _("{title} (continued)").format(title=sheet.title) if index else sheet.title
            _add_caption(document, table_label(number), title).paragraph_format.keep_with_next = True
            _add_markup(document, word_tables.three_line_table(part, width))
        note = document.add_paragraph(plain(joining.sentences(sheet.note.splitlines())), "Table Note")
        note.paragraph_format.keep_together = True


def _add_figures(document: Document, paper: Manuscript) -> Iterator[str]:
    """Yields the warnings."""
    set_page(document.add_section(), sideways=False)
    for number, figure in enumerate(paper.figures, 1):
        if isinstance(figure.content, Box):
            _add_markup(document, word_tables.flow_table(figure.content, UPRIGHT_WIDTH.twips))
        else:
            yield from _add_picture(document, figure.content, figure.caption)
        caption = _add_caption(document, figure_label(number), figure.caption).paragraph_format
        caption.keep_together, caption.space_after = True, Mm(8)


def _add_picture(document: Document, analysis: Analysis, description: str) -> tuple[str, ...]:
    style = analysis.settings.figure
    rendered = render(analysis, "png")
    if rendered.figure.message:
        raise InputError(rendered.figure.message)
    scale = min(1, UPRIGHT_WIDTH.mm / style.width_mm, TALLEST_FIGURE.mm / style.height_mm)
    paragraph = document.add_paragraph()
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    layout = paragraph.paragraph_format
    layout.keep_with_next, layout.line_spacing, layout.space_after = True, 1.0, Length(0)
    paragraph.add_run().add_picture(io.BytesIO(rendered.data), width=Mm(style.width_mm * scale))
    document.element.xpath("//wp:docPr")[-1].set("descr", plain(description))  # for screen readers
    return rendered.warnings


def _add_caption(document: Document, label: str, text: str) -> Paragraph:
    paragraph = document.add_paragraph(style="Caption")
    paragraph.add_run(_("{label}. ").format(label=label)).bold = True
    paragraph.add_run(plain(text))
    return paragraph


def _add_markup(document: Document, markup: str) -> None:
    document.element.body.sectPr.addprevious(parse_xml(markup))
