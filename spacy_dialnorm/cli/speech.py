"""What `evaluate --normalize-both` reads and scores."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..corpus.readers import read_corpus
from ..errors import FileError
from ..evaluation.measures import error_rates
from ..evaluation.predictions import Model
from ..evaluation.significance import paired_test
from ..evaluation.speech import SpeechScorer
from ..evaluation.utterances import pair_utterances
from ..files.headers import Columns, names_a_pair
from ..files.text_column import Reading
from .formats import input_format, open_source

_PAIRS_ONLY = {".conllu", ".m2", ".norm", ".spacy", ".vrt"}

# An utterance, and its dialect if the file has one.
Reference = tuple[str, str | None]


def read_references(
    path: Path, target: Path | None, columns: Columns, column: str | None, encoding: str
) -> list[Reference]:
    """The lines of a text, a column of a table, or the normalized side of a corpus."""
    if not (target or columns.target or path.suffix.lower() in _PAIRS_ONLY):
        records = list(open_source(path, Reading(column, columns.dialect, encoding)))
        if not any(record.text.strip() for record in records):
            raise FileError(path, None, "the reference is empty. Give a line for each utterance.")
        if column or not names_a_pair(list(records[0].fields), columns):
            return [(record.text, record.dialect) for record in records]
    return [(each.target, each.dialect) for each in read_corpus(path, target, columns, encoding)]


def score_speech(
    model: Model,
    references: Sequence[Reference],
    systems: Sequence[Path],
    dialect: str | None,
    column: str | None,
    encoding: str,
) -> dict[str, Any]:
    """The first system's error rates, and its comparison with any second."""

    def read(path: Path) -> list[tuple[str, str]]:
        is_text = input_format(path, Reading()) == "text"
        records = open_source(path, Reading(None if is_text else column, None, encoding))
        return pair_utterances([text for text, _ in references], [r.text for r in records], path)

    files = list(map(read, systems))
    texts = [reference for reference, _ in files[0]]
    scorer = SpeechScorer(model, texts, [dialect or own for _, own in references[: len(texts)]])
    counts = [scorer.count([hypothesis for _, hypothesis in pairs]) for pairs in files]
    scores = {"system": str(systems[0])} | scorer.scores(counts[0])
    for path, other in zip(systems[1:], counts[1:]):
        scores["against"] = {"system": str(path)} | scorer.scores(other)
        scores["p_values"] = paired_test(counts[0]["after"], other["after"], error_rates)
    return scores
