"""Everything that leaves the product: figures, tables, the report and projects."""

from roccore.export.formats import FORMATS, check_destination, export, write_rows
from roccore.export.options import ExportOptions

__all__ = ["FORMATS", "ExportOptions", "check_destination", "export", "write_rows"]
