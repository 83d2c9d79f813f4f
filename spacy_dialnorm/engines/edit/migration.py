"""Opens the edit engine's state in model format 1, so that it gives the same norms as it did."""

from typing import Any

import numpy as np

from .tagger import BAND_ROWS, FIRST_BAND

_FIXED_SETTINGS = {"trusted_count": 6, "least_odds": 0.0, "widest_margin": 7.5}


def migrate(data: dict[str, Any]) -> dict[str, Any]:
    if "lexicon" not in data:
        return data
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
