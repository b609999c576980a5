"""The chosen threshold as a sentence, a Python function or an SQL condition."""
