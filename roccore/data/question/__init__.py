"""The question: from a table and a `Source` to truth, rows, groups, weights and scores.

`layouts` makes one table of the files, `resolve` names and guesses its columns, `cohort` holds what all scores share,
and `question` makes the samples. A new truth, filter or grouping is a row in `steps`; a derived score, in `question`.
"""
