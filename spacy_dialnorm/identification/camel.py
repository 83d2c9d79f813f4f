"""CAMeL Tools' pretrained dialect identifiers (Salameh et al. 2018) as a back end."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..errors import DialnormError
from ..text.arabic import REGIONS
from ..text.sentences import Sentence
from ..text.spelling import Alphabet
from .backend import Backend, readable_rows

# spaCy asks for labels whenever it saves a pipeline, which must not import CAMeL Tools.
LABELS = {"DIDModel6": "BEI CAI DOH MSA RAB TUN".split(), "DIDModel26": sorted(REGIONS)}


def make_camel_backend(model: str = "DIDModel6") -> "CamelBackend":
    """The back end for one of CAMeL Tools' models: DIDModel6 or DIDModel26."""
    return CamelBackend(model)


class CamelBackend(Backend):
    """The weights stay in CAMeL Tools' data folder, and are no part of a saved pipeline."""

    kind = "camel"

    def __init__(self, model: str = "DIDModel6") -> None:
        if model not in LABELS:
            raise DialnormError(f"CAMeL Tools has no '{model}'. Choose {' or '.join(LABELS)}.")
        if not find_spec("camel_tools"):
            raise DialnormError(
                "The camel back end needs camel-tools. "
                'In a clone of spacy-dialnorm, run: pip install ".[camel]"'
            )
        super().__init__()
        self._name, self._alphabet = model, Alphabet(scripts=["ARABIC"])
        self.regions = {city: region for city, region in REGIONS.items() if city in LABELS[model]}

    @property
    def classes(self) -> Sequence[str]:
        return LABELS[self._name]

    def predict(self, sentences: Sequence[Sentence], dialects_only: bool = False) -> np.ndarray:
        probabilities = np.zeros((len(sentences), len(self.classes)))
        if rows := readable_rows(sentences, self._alphabet):
            texts = [
                "".join(word + " " * space for word, space in zip(s.words, s.spaces)).strip()
                for s in map(sentences.__getitem__, rows)
            ]
            found = _load(self._name).predict(texts)
            probabilities[rows] = [[each.scores[label] for label in self.classes] for each in found]
        return probabilities


@cache
def _load(name: str) -> Any:
    # This import downloads a catalogue if CAMeL Tools' data folder has none.
    from camel_tools import dialectid

    try:
        return getattr(dialectid, name).pretrained()
    except dialectid.PretrainedModelError as error:
        package = name.lower().replace("did", "dialectid-")
        raise DialnormError(
            f"CAMeL Tools has no data for {name} on this version of Python. "
            f"Run: camel_data -i {package}"
        ) from error
