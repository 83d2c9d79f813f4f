"""Opens the edit engine's state in earlier model formats, so that it gives the norms that it did.

Features that a model was not trained with get weights of zero.
"""

from typing import Any

import numpy as np

from ...learning.hashing import HashTable
from ...learning.ranker import Ranker
from .capitals import Capitals
from .tagger import BAND_ROWS, FIRST_BAND

_FIXED_SETTINGS = {"trusted_count": 6, "least_odds": 0.0, "widest_margin": 7.5}
_FORMAT_2_CONTEXT_FEATURES = [3, 16]
# How many columns format 3 added for each ranker, and for calibration.
_NEW_ALONE, _NEW_IN_CONTEXT, _NEW_CONFIDENCE = 27, 16, 4


def migrate(data: dict[str, Any], version: int) -> dict[str, Any]:
    """The state in the current format, from that in the format `version`."""
    for step in (_from_format_1, _from_format_2)[version - 1 :]:
        data = step(data)
    return data


def _from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    # These networks did not see the word list.
    networks = [
        params | {"E": np.insert(params["E"], [FIRST_BAND] * BAND_ROWS, 0, axis=0)}
        for params in data["tagger"]["networks"]
    ]
    return data | {
        "settings": data["settings"] | _FIXED_SETTINGS,
        "tagger": data["tagger"] | {"networks": networks, "lexicon": data["lexicon"]},
        "decoder": [*data["decoder"], None],
    }


def _from_format_2(data: dict[str, Any]) -> dict[str, Any]:
    alone, (in_context, hashed), calibration = data["decoder"]
    if calibration is not None:
        # Each feature has a weight for the intercept, and later one for the slope.
        blocks = np.pad(calibration[2:].reshape(2, -1), ((0, 0), (0, _NEW_CONFIDENCE)))
        calibration = np.concatenate([calibration[:2], *blocks])
    in_context = Ranker(in_context).widened(_NEW_IN_CONTEXT).weights
    return data | {
        "names": "",
        "capitals": Capitals().to_data(),
        "word_classes": HashTable().to_data(),
        "domain_evidence": HashTable().to_data(),
        "decoder": [
            Ranker(alone).widened(_NEW_ALONE).weights,
            [in_context, hashed, _FORMAT_2_CONTEXT_FEATURES],
            calibration,
        ],
    }
