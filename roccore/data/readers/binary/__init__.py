"""Readers of binary formats, such as Parquet, NumPy's and SPSS's."""
