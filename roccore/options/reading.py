"""Options that say how a file is read."""

from roccore.options.kinds import Option, field, switch
from roccore.options.values import Value, one_of, whole

_NAMES = {"\t": "tab", " ": "space"}
_MARKS = {"tab": "\t", "\\t": "\t", "space": " "}
_SEPARATOR = Value("CHAR", str, lambda text: _MARKS.get(text, text), lambda mark: _NAMES.get(mark, mark))


def _reading(prefix: str, path: str, whose: str) -> list[Option]:
    rows = (
        ("sheet", Value("NAME"), f"the sheet of {whose}"),
        ("encoding", Value("NAME"), f"the text encoding of {whose}, such as gbk"),
        ("separator", _SEPARATOR, f"what separates the cells of {whose}: a character, tab or space"),
        ("decimal", one_of(".", ","), f"the decimal mark of {whose}"),
        ("header", Value("LINE", int, whole), f"the line of names in {whose}; 0 for none"),
    )
    turned = f"{whose} has a row for each score and a column for each case"
    return [
        *(field(prefix + name, value, help, f"{path}.{name}") for name, value, help in rows),
        switch(f"{prefix}transpose", turned, f"{path}.transpose"),
    ]


FILE_OPTIONS = _reading("", "file", "FILE")
SECOND_FILE_OPTIONS = (
    *_reading("negatives_", "negatives", "the --negatives file"),
    *_reading("labels_", "labels", "the --labels file"),
)
APPLIED_FILE_OPTIONS = (
    *_reading("apply_", "holdout.file", "the --apply file"),
    *_reading("apply_second_", "holdout.second", "the --apply-second file"),
)
