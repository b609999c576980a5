"""Tables to CSV, TSV, Parquet, workbooks and the clipboard."""
