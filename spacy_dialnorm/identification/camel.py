"""CAMeL Tools' pretrained dialect identifiers (Salameh et al. 2018) as a back end."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..engines.base import Sentence
from ..errors import DialnormError
from .backend import Backend

# spaCy asks for labels whenever it saves a pipeline, which must not import CAMeL Tools.
LABELS = {
    "DIDModel6": "BEI CAI DOH MSA RAB TUN".split(),
    "DIDModel26": (
        "ALE ALG ALX AMM ASW BAG BAS BEI BEN CAI DAM DOH FES "
        "JED JER KHA MOS MSA MUS RAB RIY SAL SAN SFX TRI TUN"
    ).split(),
}


def make_camel_backend(model: str = "DIDModel6") -> "CamelBackend":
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
        super().__init__(LABELS[model], ["ARABIC"])
        self._name = model

    def _predict(self, sentences: Sequence[Sentence]) -> np.ndarray:
        texts = [
            "".join(word + " " * space for word, space in zip(s.words, s.spaces)).strip()
            for s in sentences
        ]
        found = _load(self._name).predict(texts)
        return np.array([[each.scores[label] for label in self.labels] for each in found])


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
