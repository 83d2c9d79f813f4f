"""Dialect labels with a special meaning."""

STANDARD = "standard"
STANDARD_LABELS = frozenset({STANDARD, "MSA"})
# Training text in other languages. It is predicted as no dialect at all.
FOREIGN = "foreign"
# A written standard that is not the target.
NYNORSK = "nynorsk"
LEFT_ALONE = STANDARD_LABELS | {FOREIGN, NYNORSK}
# Text in some dialect or other. It is predicted only by a model that has no named dialects.
UNNAMED = "dialect"
# Before a label in labelled text, these keep a line from the engine. A made-up sentence is like any
# other to the identifier. A hint, such as a list of words, counts for less and calibrates nothing.
MADE_UP = "*"
HINT = "~"
# In a training label such as north@speech, this stands before the kind of text. Models learn each
# domain apart, and report only the dialect.
DOMAIN = "@"


def split_domain(label: str) -> tuple[str, str]:
    """A training label's dialect and its domain, which may be empty."""
    dialect, _, domain = label.partition(DOMAIN)
    return dialect, domain
