"""Text for telling Finland's Swedish dialects from each other, the standard and its neighbours."""

import random
from collections.abc import Iterator

from spacy_dialnorm.corpus.aligned import align_entries
from spacy_dialnorm.files.lines import read_lines
from spacy_dialnorm.labels import FOREIGN, HINT, STANDARD, UNNAMED

from .. import ASSETS
from ..labelled import Post
from ..prepare_sv import REGIONS, SPEAKER_GROUPS, TEST_GROUP, american_swedish, sweden, swedia
from . import germanic, texts
from .germanic import MIXED, SPEECH
from .imitation import Imitator
from .texts import Material, foreign, news, training

NORWEGIAN, DANISH = foreign("nor"), foreign("dan")
PRIORS = {UNNAMED: 1.5, STANDARD: 1.2, FOREIGN: 2.5}


def transcripts(group: str) -> Iterator[Post]:
    """The sentences of one group of SweDia's speakers. Each speaker is a document."""
    for number, entry in enumerate(swedia(group)):
        for sentence in align_entries([entry]):
            yield Post(sentence.source, sentence.target, entry.dialect or "", f"{group} {number}")


def material() -> Material:
    rng = random.Random(0)
    spoken = [post for group in SPEAKER_GROUPS for post in transcripts(group)]
    typed = training(texts.written("sv"))
    regions = list(REGIONS.values())
    dialect = germanic.with_regions(typed, regions)
    interviews = texts.numbered(sweden()[1], STANDARD, "interviews", 100)[::4]
    standard = training(news("swe", STANDARD)) + texts.norms(typed + spoken, STANDARD) + interviews
    standard += texts.treebank("ud-sv_talbanken/sv_talbanken-ud-dev.conllu", STANDARD)
    word_list = texts.standard_words("sv", 250_000, standard, dialect, spoken)
    drawn = texts.drawn_from(word_list, 14_000, STANDARD, rng)

    transcribed = [post._replace(label=post.label + SPEECH) for post in spoken]
    for index, region in enumerate(regions):
        # As hints, so that only real speakers calibrate the regions of speech.
        imitator = Imitator(germanic.pairs_of(spoken, region), 0.3, rng)
        transcribed += imitator.imitate(interviews[index::8], HINT + region + SPEECH)
        imitator = Imitator(germanic.pairs_of(dialect, region), 0.3, rng)
        dialect += imitator.imitate(drawn[index:5000:4], region)
    emigrants = (entry.chunks for entry in american_swedish())
    lines = (" ".join(source for source, _ in chunks) for chunks in emigrants)
    transcribed += texts.numbered(lines, MIXED, "american", 100)[::3]
    norwegian = training(texts.written("nb"))
    neighbours = training(
        news("nob", NORWEGIAN) + news("nno", NORWEGIAN)[::2] + news("dan", DANISH)
    )
    neighbours += texts.norms(norwegian, NORWEGIAN) + texts.relabelled(norwegian[::3], NORWEGIAN)
    neighbours += texts.drawn("nb", 6000, NORWEGIAN) + texts.drawn("da", 6000, DANISH)
    neighbours += training(news("fao", FOREIGN) + news("isl", FOREIGN))[::3]

    posts = [*germanic.with_excerpts(standard + dialect + neighbours, rng), *transcribed, *drawn]
    posts += germanic.nearly_standard(dialect + spoken, rng)
    posts = [*germanic.with_english(posts, rng), *germanic.distant_languages("de", "nl", "is")]
    return Material(posts + texts.drawn("fi", 2000, FOREIGN), word_list, PRIORS)


def development_sets() -> dict[str, list[Post]]:
    norwegian = texts.commands("no", FOREIGN)
    return {
        "Held-out made-up chat": germanic.changed(texts.development(texts.written("sv"))),
        "Its norms": texts.norms(texts.development(texts.written("sv")), STANDARD),
        "Held-out Swedish news": texts.development(news("swe", STANDARD)),
        "UD Talbanken test": texts.treebank(
            "ud-sv_talbanken/sv_talbanken-ud-test.conllu", STANDARD
        ),
        "xSID, Bokmål": [post for post in norwegian if post.document == "B"],
        "xSID, Danish": texts.commands("da", FOREIGN),
        "UD Bokmaal dev": texts.treebank("ud-no_bokmaal/no_bokmaal-ud-dev.conllu", FOREIGN),
    }


def test_sets() -> dict[str, list[Post]]:
    """SweDia's test speakers, by whom nothing may be chosen."""
    whole, lines = [], []
    for path in sorted((ASSETS / "swedia-finland").rglob(f"*_{TEST_GROUP}tr.txt")):
        region = REGIONS[path.parent.parent.name]
        whole.append(texts.text(read_lines(path), region, path.name))
        lines += texts.numbered(read_lines(path), region, path.name)
    return {"SweDia test, texts": whole, "SweDia test, lines": lines}
