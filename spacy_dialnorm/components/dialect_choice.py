"""Decides which dialect the normalizer goes by, short of identifying it."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ..attributes.dialects import is_identified
from ..errors import DialnormError
from ..labels import LEFT_ALONE, UNNAMED
from ..text.spelling import fold
from .prediction import Prediction


class DialectChoice:
    def __init__(
        self, engine: Sequence[str], identifier: Sequence[str], keep_standard: bool
    ) -> None:
        self._labels = *engine, *identifier
        self._keep_standard = keep_standard

    def take_known(self, predictions: Iterable[Prediction], forced: str | None) -> list[Prediction]:
        """What the user set comes first, then `forced`, then what an earlier component found.

        Returns the predictions that still have to be identified.
        """
        forced = forced and self._user_label(forced)
        unknown = []
        for prediction in predictions:
            passage, doc = prediction.passage, prediction.passage.doc
            given = prediction.dialects = passage.given_dialects()
            for dialect in filter(None, given):
                self._user_label(dialect)
            if forced:
                prediction.forced = forced
                prediction.dialects = [dialect or forced for dialect in given]
            elif doc.user_data and is_identified(doc):
                found = passage.dialects()
                if not self._keep_standard:
                    found = [d if d and d not in LEFT_ALONE else _next_best(doc) for d in found]
                prediction.dialects = [own or other for own, other in zip(given, found)]
            elif not (given and all(given)):
                unknown.append(prediction)
        return unknown

    def model_label(self, dialect: str) -> str:
        """The model's own spelling of a label. One that it lacks conditions nothing."""
        if dialect in self._labels:
            return dialect
        labels = *self._labels, *LEFT_ALONE
        return next((label for label in labels if fold(label) == fold(dialect)), UNNAMED)

    def _user_label(self, dialect: str) -> str:
        label = self.model_label(dialect)
        if label != UNNAMED or dialect == UNNAMED:
            return label
        if self._labels:
            raise DialnormError(
                f"The model does not know the dialect '{dialect}'. Set one of "
                f"{', '.join(sorted(set(self._labels)))}, or none to have it identified."
            )
        return dialect


def _next_best(doc: Doc) -> str | None:
    """The likeliest dialect by an earlier component's scores."""
    scores = {label: p for label, p in doc._.dialect_scores.items() if label not in LEFT_ALONE}
    return max(scores, key=scores.__getitem__, default=None)
