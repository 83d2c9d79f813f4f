"""Prepares Arabic from MADAR CODA, labelled posts, and correct text that is corrupted by rule."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.labels import DOMAIN, UNNAMED, split_domain
from spacy_dialnorm.text.segments import segment

from . import ASSETS, resources
from .arabic_lexicon import as_coda, example_sentences, word_classes
from .arabic_spelling import CarelessWriter
from .labelled import Post, training_posts
from .posts import read_posts
from .written import WRITTEN, align_posts, from_pieces, pieces_of, read_names, unchanged

TRAVEL = DOMAIN + "travel"
CITIES = {"Levant": "BEI", "Nile": "CAI", "Gulf": "DOH", "Iraq": "DOH"}
# Said to a woman, this ك is ج in the Gulf and Iraq, and CODA keeps it.
GULF_YOU = re.compile(r"(?<=\w\w\w)(?<!ذل)(?<!بار)(?<!هنا)(?<!ذا)ك\b")
NAMED_SHARE = 0.2
LISTED_WORDS, CLASSED_WORDS = 400_000, 250_000


def city_of(post: Post) -> str:
    if post.label == "Maghreb":
        return "TUN" if "tn-tsac" in post.document or "Tunisian" in post.document else "RAB"
    return CITIES.get(post.label, UNNAMED)


def corrupted(text: str, dialect: str, rng: random.Random) -> Aligned:
    return from_pieces(CarelessWriter(dialect, rng).write(segment(text).pieces()), None)


def with_name(sentence: Aligned, name: str, rng: random.Random) -> Aligned:
    pairs = pieces_of(sentence)
    gaps = [at + 1 for at, pair in enumerate(pairs) if all(side.endswith(" ") for side in pair)]
    at = rng.choice([0, *gaps])
    return from_pieces(
        [*pairs[:at], (name + " ", as_coda(name) + " "), *pairs[at:]], sentence.dialect
    )


def with_copies(sentences: list[Aligned], rng: random.Random) -> Iterator[Aligned]:
    """Each sentence, and another writer's version of it."""
    for sentence in sentences:
        yield sentence
        dialect = split_domain(sentence.dialect or "")[0]
        yield corrupted(sentence.target, dialect, rng)
        if dialect == "DOH" and (to_woman := GULF_YOU.sub("ج", sentence.target)) != sentence.target:
            yield unchanged(to_woman, None)


def main() -> None:
    rng, names = random.Random(0), read_names("ar")
    posts = [
        with_name(post, rng.choice(names), rng) if rng.random() < NAMED_SHARE else post
        for post in align_posts(training_posts("ar"), city_of)
    ]
    madar, dev = (read_corpus(ASSETS / f"madar-coda/{split}.tsv") for split in ("train", "dev"))
    travel = [replace(sentence, dialect=f"{sentence.dialect}{TRAVEL}") for sentence in madar]
    news = [as_coda(line) for line in read_posts("ntrex/newstest2019-ref.arb.txt") if line]
    train = [*with_copies(posts, rng), *with_copies(travel, rng)]
    # Text that is already CODA must stay as it is.
    train += [unchanged(line, UNNAMED + WRITTEN) for line in news[:300]]
    train += [corrupted(line, "", rng) for line in news[300:]]
    resources.write_corpus("ar", "train", train)
    resources.write_corpus("ar", "dev", dev)

    frequencies = resources.word_frequencies("ar", LISTED_WORDS)
    classes = word_classes(dict.fromkeys(map(as_coda, [*frequencies][:CLASSED_WORDS])))
    standard = [*example_sentences(), *map(as_coda, read_posts("flores200-ar/arb_Arab.devtest"))]
    resources.write_resources("ar", frequencies, standard, set(map(as_coda, names)), classes)


if __name__ == "__main__":
    main()
