"""Everything that leaves the product: figures, tables, the report and projects."""

from roccore.export.formats import FORMATS, check_destination, export, write_rows
from roccore.export.options import PRESETS, ExportOptions

__all__ = ["FORMATS", "PRESETS", "ExportOptions", "check_destination", "export", "write_rows"]
