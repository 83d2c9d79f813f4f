"""Reads the public posts, dialogues and news that the labels in assets/labels refer to."""

import csv
import json
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from . import ASSETS

MARKUP = re.compile(r"https? ?: ?//\S*|^\W*RT\b|@ ?\w+:?|#\w+|[\u200b-\u200f\u202a-\u202e\ufeff]")


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")


def _cells(path: Path, columns: slice) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [cell for row in list(csv.reader(file))[1:] for cell in row[columns]]


def _iraqi(path: Path) -> list[str]:
    return [line.partition(";")[2].rpartition(";")[0] for line in _lines(path)[1:]]


def _norwegian(path: Path) -> list[str]:
    tweets = json.loads(path.read_text(encoding="utf-8"))
    if isinstance(tweets, dict):
        return [tweet["fulltext"] for tweet in tweets.values()]
    return [tweet["text"] for tweet in tweets]


READERS: dict[str, Callable[[Path], list[str]]] = {
    "arbanking77": partial(_cells, columns=slice(1, 2)),
    "arsarcasm-v2": partial(_cells, columns=slice(0, 1)),
    "iq-ciad": _iraqi,
    "naous-dialogues": partial(_cells, columns=slice(0, 6)),
    "nordial": _norwegian,
    "sa-irony": partial(_cells, columns=slice(1, 2)),
}


@cache
def read_posts(name: str) -> list[str]:
    """The texts of the file `name` under assets, without links, mentions and hashtags."""
    texts = READERS.get(name.split("/")[0], _lines)(ASSETS / name)
    return [" ".join(MARKUP.sub(" ", text).split()).strip('" ') for text in texts]
