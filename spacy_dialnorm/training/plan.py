"""Sizes the model and the schedule to a corpus, and divides the corpus."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from spacy.util import load_config
from thinc.api import Config

from ..corpus.aligned import Aligned

EngineName = Literal["edit", "lookup"]

_DEV_SHARE = 0.1
_MOST_DEV_WORDS = 20_000
_LONGEST_SENTENCE = 100
_EPOCHS = 20
_TAGGED_WORDS_A_STEP = 128
_STEP_LIMITS = 300, 9000
_CHECKPOINTS = 3
# Past this many distinct pairs, one held-out tenth is plenty for the rankers.
_LARGE = 40_000


def shorten(sentences: Sequence[Aligned]) -> list[Aligned]:
    """Cut up what is too long for a sentence, such as a word list with no blank lines."""
    return [
        part
        for each in sentences
        for part in (
            each.cut(each.by_word().starts[::_LONGEST_SENTENCE])
            if len(each.starts) > 2 * _LONGEST_SENTENCE
            else [each]
        )
    ]


def split_dev(sentences: Sequence[Aligned]) -> tuple[list[Aligned], list[Aligned]]:
    """A seeded random tenth, at most, for dev. Both parts keep their order."""
    words = sum(len(sentence.starts) for sentence in sentences)
    share = min(_DEV_SHARE, _MOST_DEV_WORDS / words)
    count = max(1, round(share * len(sentences)))
    dev = set(random.Random(0).sample(range(len(sentences)), count))
    train = [sentence for index, sentence in enumerate(sentences) if index not in dev]
    return train, [sentences[index] for index in sorted(dev)]


def make_config(
    sentences: Sequence[Aligned],
    lang: str,
    engine: EngineName,
    max_steps: int | None,
    base: str | None,
) -> Config:
    pairs = Counter(
        (word.strip(), piece.strip())
        for sentence in sentences
        for word, piece in zip(sentence.source_pieces(), sentence.pieces)
    )
    # The tagger skips most occurrences of frequent words.
    tagged = sum(count**0.3 for count in pairs.values())
    steps = round(_EPOCHS * tagged / _TAGGED_WORDS_A_STEP / _CHECKPOINTS) * _CHECKPOINTS
    steps = min(max(steps, _STEP_LIMITS[0]), _STEP_LIMITS[1])
    steps = max_steps or (steps if engine == "edit" else 1)
    # The last step must be a checkpoint.
    checkpoints = next(count for count in range(_CHECKPOINTS, 0, -1) if steps % count == 0)

    config = load_config(Path(__file__).with_name("default.cfg"))
    config["nlp"]["lang"] = lang
    config["components"]["dialect_normalizer"]["engine"] = _engine(engine, len(pairs))
    config["initialize"]["components"]["dialect_normalizer"]["base"] = base
    training = config["training"]
    training.update(max_steps=steps, eval_frequency=steps // checkpoints)
    training["batcher"]["size"] = round(_TAGGED_WORDS_A_STEP * pairs.total() / tagged)
    training["optimizer"]["learn_rate"]["warmup_steps"] = min(100, steps // 10)
    return config


def _engine(name: EngineName, pairs: int) -> dict[str, Any]:
    if name == "lookup":
        return {"@misc": "spacy_dialnorm.LookupEngine.v1"}
    large = pairs > _LARGE
    return {
        "@misc": "spacy_dialnorm.EditEngine.v1",
        "networks": 2 if large else 4,
        "folds": 10 if large else 4,
        "model": {"@architectures": "spacy_dialnorm.CharTagger.v1", "width": 96 if large else 64},
    }
