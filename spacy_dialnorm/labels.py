"""Dialect labels with a special meaning."""

STANDARD = "standard"
STANDARD_LABELS = frozenset({STANDARD, "MSA"})
# Training text in other languages. It is predicted as no dialect at all.
FOREIGN = "foreign"
LEFT_ALONE = STANDARD_LABELS | {FOREIGN}
# For a corpus with no labels, when the standard has to be told from it.
UNNAMED = "dialect"
