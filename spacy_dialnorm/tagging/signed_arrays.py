"""One attribute of all tokens at once, for those that can be negative: HEAD and SENT_START."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc


def read_signed(doc: Doc, attribute: int) -> list[int]:
    """Each token's value of an attribute."""
    return doc.to_array(attribute).view(np.int64).tolist()


def unsigned(values: Sequence[int]) -> Any:
    """The values as `Doc.from_array` takes them."""
    return np.array(values, np.int64).view(np.uint64)
