"""Trains the Arabic tagger on the tagged posts that are not kept for development.

python -m scripts.tagging.train_arabic FOLDER
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_dialnorm.tagging.arabic.analyzer import Analyzer
from spacy_dialnorm.tagging.arabic.arabic_tagger import pack_crf
from spacy_dialnorm.tagging.arabic.crf import ArabicCRF

from .arabic_crf import Trainer
from .arabic_labels import TaggedPost, tagged_posts
from .arabic_stems import common_words, counted_stems, frequencies, listed_stems
from .corpora import Tagged

FOLDS = 10
# One post in so many is learned as it was written, since the normalizer misses some spellings.
RAW_SHARE = 3
META = {
    "name": "dialnorm_tagger",
    "version": "1.0.0",
    "description": "Universal tags and lemmas for Arabic dialects in CODA, and for MSA",
    "license": "CC BY-SA 4.0",
    "spacy_version": ">=3.8,<4",
    "reads_dialect": True,
}


def _words(posts: Iterable[TaggedPost]) -> Iterator[Tagged]:
    """Each word in CODA, and again as it was written if that differs."""
    for post in posts:
        yield from post.coda
        yield from (word for word in post.raw if word not in post.coda)


def train(
    posts: Sequence[TaggedPost], listed: dict, zipf: dict[str, int], common: Iterable[str]
) -> Language:
    """A pipeline from tagged posts, and the `listed` and `frequencies` of an `Analyzer`.

    common: the words to analyze ahead of time.
    """
    trainer = Trainer()
    for fold in range(FOLDS):
        others = [post for number, post in enumerate(posts) if number % FOLDS != fold]
        sentences = [
            post.coda if number % RAW_SHARE else post.raw
            for number, post in enumerate(posts[fold::FOLDS])
        ]
        trainer.add(sentences, Analyzer(listed, counted_stems(_words(others)), zipf))
    analyzer = Analyzer(listed, counted_stems(_words(posts)), zipf)
    fitted = trainer.fit()
    model = ArabicCRF(analyzer, *fitted, {})
    ranked = {word: model.rank(word, model.context_scores(word)[0]) for word in sorted(common)}
    nlp = spacy.blank("ar", meta=dict(META))
    tagger: Any = nlp.add_pipe("arabic_tagger")
    tagger.from_bytes(pack_crf(analyzer, *fitted, ranked))
    return nlp


def main(folder: str) -> None:
    posts = [post for post in tagged_posts() if not post.is_dev]
    nlp = train(posts, listed_stems(), frequencies(), common_words())
    Path(folder).mkdir(parents=True, exist_ok=True)
    nlp.to_disk(folder)


if __name__ == "__main__":
    main(sys.argv[1])
