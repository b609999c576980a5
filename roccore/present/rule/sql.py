"""How each database spells the few things that a rule needs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

_LARGEST = "1e308"  # stands for infinity, which MySQL lacks and no two of the others spell alike
_NUMBER_PATTERN = "'^ *[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?|[iI]nf(inity)?) *$'"
_BACKSLASHED = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}


@dataclass(frozen=True)
class Dialect:
    """In the templates, {} is a column."""

    name: str
    quote: str  # around a column's name
    double: str  # the type of a 64-bit float
    as_text: str  # the cell as trimmed text, compared letter for letter
    is_number: str  # false or NULL for text, and for NaN, which most databases rank above every number
    text_escapes: Mapping[str, str] = field(default_factory=dict)  # beyond these, a quote is doubled
    name_escapes: Mapping[str, str] = field(default_factory=dict)

    def column(self, heading: str) -> str:
        return _quoted(heading, self.quote, self.name_escapes)

    def literal(self, value: str | float | None) -> str:
        if value is None:
            return "NULL"
        if isinstance(value, str):
            return _quoted(value, "'", self.text_escapes)
        if isinstance(value, int):
            return str(value)
        if math.isinf(value):
            return _LARGEST if value > 0 else f"-{_LARGEST}"
        # Without an exponent the literal is a decimal, and a long one does not always become the nearest double.
        text = repr(value)
        return text if "e" in text or len(text) <= 8 else text + "e0"

    def cast(self, column: str) -> str:
        return f"CAST({column} AS {self.double})"

    def number(self, column: str) -> str:
        """The cell's number, or NULL."""
        return f"CASE WHEN {self.is_number.format(column)} THEN {self.cast(column)} END"

    def replaced(self, column: str, replacements: Mapping[str, str]) -> str:
        text = self.as_text.format(column)
        for old, new in replacements.items():
            text = f"REPLACE({text}, {self.literal(old)}, {self.literal(new)})"
        return text

    def lookup(self, column: str, results: Mapping[str | float, str], otherwise: str = "") -> str:
        """The expression that `results` has for the cell."""
        if any(isinstance(cell, str) for cell in results):
            column = self.as_text.format(column)
            results = {str(cell): result for cell, result in results.items()}
        branches = [f"  WHEN {self.literal(cell)} THEN {result}" for cell, result in results.items()]
        return "\n".join((f"CASE {column}", *branches, *([f"  ELSE {otherwise}"] if otherwise else []), "END"))


def _quoted(text: str, quote: str, escapes: Mapping[str, str]) -> str:
    return quote + text.translate(str.maketrans({quote: 2 * quote, **escapes})) + quote


STANDARD = Dialect(
    "SQL",
    quote='"',
    double="DOUBLE PRECISION",
    as_text="TRIM(CAST({} AS VARCHAR(1000)))",
    is_number="LOWER(CAST({} AS CHAR(3))) <> 'nan'",
)
DIALECTS = {
    "sqlite": Dialect(
        "SQLite",
        quote="`",  # between double quotes, a name that the table lacks would pass as text
        double="REAL",
        as_text="TRIM(CAST({} AS TEXT))",
        is_number="CAST({0} AS NUMERIC) = {0}",
    ),
    "duckdb": Dialect(
        "DuckDB",
        quote='"',
        double="DOUBLE",
        as_text="TRIM(CAST({} AS VARCHAR))",
        is_number="NOT isnan(TRY_CAST({} AS DOUBLE))",
    ),
    "postgresql": Dialect(
        "PostgreSQL",
        quote='"',
        double="DOUBLE PRECISION",
        as_text="TRIM(CAST({} AS TEXT))",
        is_number="CAST({} AS TEXT) ~ " + _NUMBER_PATTERN,
    ),
    "mysql": Dialect(
        "MySQL",
        quote="`",
        double="DOUBLE",
        as_text="CAST(TRIM(CAST({} AS CHAR)) AS BINARY)",  # the usual collations overlook accents
        is_number="CAST({} AS CHAR) REGEXP " + _NUMBER_PATTERN,
        text_escapes=_BACKSLASHED,
    ),
    "spark": Dialect(
        "Spark",
        quote="`",
        double="DOUBLE",
        as_text="TRIM(CAST({} AS STRING))",
        is_number="TRY_CAST({} AS DOUBLE) <> CAST('NaN' AS DOUBLE)",  # its isnan(NULL) is false, not NULL
        text_escapes={**_BACKSLASHED, "'": "\\'"},
    ),
    "bigquery": Dialect(
        "BigQuery",
        quote="`",
        double="FLOAT64",
        as_text="TRIM(CAST({} AS STRING))",
        is_number="NOT IS_NAN(SAFE_CAST({} AS FLOAT64))",
        text_escapes={**_BACKSLASHED, "'": "\\'"},
        name_escapes={**_BACKSLASHED, "`": "\\`"},
    ),
}
