"""Opens the edit engine's state in model format 1, so that it gives the same norms as it did."""

from typing import Any

import numpy as np

from .tagger import BAND_ROWS, FIRST_BAND


def migrate(data: dict[str, Any]) -> dict[str, Any]:
    if "lexicon" not in data:
        return data
    # These networks did not see the word list.
    networks = [
        params | {"E": np.insert(params["E"], [FIRST_BAND] * BAND_ROWS, 0, axis=0)}
        for params in data["tagger"]["networks"]
    ]
    return data | {
        "settings": data["settings"] | {"trusted_count": 6, "least_odds": 0.0},
        "tagger": data["tagger"] | {"networks": networks, "lexicon": data["lexicon"]},
        "decoder": [*data["decoder"], None],
    }
