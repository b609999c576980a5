"""An empty Word document in a manuscript's plain style, which says nothing about who made it."""

import datetime

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.section import Section
from docx.shared import Mm, Pt, RGBColor

from roccore.i18n import language

_A4, _MARGIN = (210, 297), 22  # millimetres
UPRIGHT_WIDTH, SIDEWAYS_WIDTH = (Mm(side - 2 * _MARGIN) for side in _A4)
TALLEST_FIGURE = Mm(_A4[1] - 2 * _MARGIN - 45)

# The text's size, the space before and after it, and its line spacing.
_STYLES = {
    "Normal": (11, 0, 8, 1.3),
    "Heading 1": (14, 14, 6, 1.0),
    "Heading 2": (11.5, 10, 4, 1.0),
    "Caption": (10, 12, 6, 1.0),
    "Table Text": (9, 2, 2, 1.0),
    "Table Note": (8.5, 4, 12, 1.0),
    "Bibliography": (10, 0, 4, 1.0),
}


def blank_document() -> Document:
    document = docx.Document()
    _set_styles(document)
    set_page(document.sections[0], sideways=False)
    footer = document.sections[0].footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    number = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
    footer.paragraph_format.element.append(parse_xml(number))
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")  # or Word opens it in its compatibility mode

    properties = document.core_properties
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    relations = document.part.package.rels
    for key in [key for key, each in relations.items() if each.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[key]
    return document


def set_page(section: Section, *, sideways: bool) -> None:
    section.orientation = WD_ORIENT.LANDSCAPE if sideways else WD_ORIENT.PORTRAIT
    section.page_width, section.page_height = map(Mm, sorted(_A4, reverse=sideways))
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(_MARGIN)


def _set_styles(document: Document) -> None:
    styles = document.styles
    for name, (size, before, after, spacing) in _STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        font, layout = styles[name].font, styles[name].paragraph_format
        font.size, font.color.rgb, font.bold = Pt(size), RGBColor(0, 0, 0), name.startswith("Heading")
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), spacing
    layout = styles["Bibliography"].paragraph_format
    layout.left_indent, layout.first_line_indent = Mm(8), Mm(-8)
    for fonts in styles.element.xpath("//w:rFonts"):
        fonts.attrib.clear()
        for script in ("ascii", "hAnsi", "cs"):
            fonts.set(qn(f"w:{script}"), "Times New Roman")
        fonts.set(qn("w:eastAsia"), "SimSun")
    for languages in styles.element.xpath("//w:lang"):
        languages.set(qn("w:val"), "en-GB")
        languages.set(qn("w:eastAsia"), "zh-CN" if language() == "zh_CN" else "en-GB")
