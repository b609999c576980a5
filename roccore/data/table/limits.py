"""How large an input may be. Past a limit it is refused, before it can exhaust the machine."""

import re

from roccore.errors import InputError
from roccore.i18n import _

MAX_ROWS = 2_000_000_000
MAX_COLUMNS = 100_000
MAX_LINE_BYTES = 16 << 20
MAX_UNPACKED_BYTES = 64 << 30  # formats that are read a block at a time
MAX_WORKBOOK_BYTES = 2 << 30  # unpacked
MAX_WORKSPACE_BYTES = 2 << 30  # R and MATLAB, unpacked
MAX_DOCUMENT_BYTES = 1 << 30  # Prism's XML and Weka's output, which are read whole
MAX_JSON_BYTES = 1 << 30  # a document, which is read whole; not JSON Lines
MAX_PACKING_RATIO = 500  # tables of scores pack 3 to 100 times; checked only beyond SMALL_UNPACKED_BYTES
SMALL_UNPACKED_BYTES = 256 << 20
MAX_SHEET_CELLS = 50_000_000
MAX_SPARSE_SHEET_CELLS = 10_000_000  # nearly all empty; each takes 40 bytes all the same
MAX_JSON_DEPTH = 32
MAX_LIST_COLUMNS = 100  # a longer list in a cell is an embedding or the like, and is not split into columns
MAX_CLASS_LIST_COLUMNS = 10_000  # unless its name says that it has a score for each class
_CLASS_LIST = re.compile(r"logit|prob(?!e|lem)|softmax|score|pred|output|概率|得分|分数|预测", re.IGNORECASE)
_EMBEDDING = re.compile(r"emb|hidden|pool|feature|token", re.IGNORECASE)


def longest_list(name: str) -> int:
    """The most numbers that a cell of this column may hold, to be split into a column for each."""
    own = name.rpartition(".")[2]
    return MAX_CLASS_LIST_COLUMNS if _CLASS_LIST.search(own) and not _EMBEDDING.search(own) else MAX_LIST_COLUMNS


def check_rows(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        message = _("{name} has more than {limit:,} rows. Count the rows per score and open that table instead.")
        raise InputError(message.format(name=name, limit=MAX_ROWS))


def check_columns(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        message = _("{name} has more than {limit:,} columns. Save only the truth and the scores, a case to a row.")
        raise InputError(message.format(name=name, limit=MAX_COLUMNS))


def check_size(name: str, unpacked: int, packed: int, limit: int) -> None:
    if unpacked > limit:
        message = _("{name} holds more than {limit} GB, the limit for its format. Save it as plain CSV or as Parquet.")
        raise InputError(message.format(name=name, limit=limit >> 30))
    if unpacked > max(SMALL_UNPACKED_BYTES, packed * MAX_PACKING_RATIO):
        message = _("{name} unpacks to more than {limit} times its size. If you trust it, save it as plain CSV.")
        raise InputError(message.format(name=name, limit=MAX_PACKING_RATIO))
