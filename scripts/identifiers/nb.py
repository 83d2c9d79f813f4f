"""Text for telling Norwegian dialects from each other, the two standards and their neighbours."""

import random
from collections import defaultdict
from collections.abc import Iterator

import regex

from spacy_dialnorm.labels import FOREIGN, NYNORSK, STANDARD, UNNAMED

from ..labelled import Post, labelled_posts
from ..posts import read_posts
from ..prepare_nb import REGIONS, speakers
from . import germanic, texts
from .germanic import SPEECH
from .imitation import Imitator, cognates, listed
from .texts import Material, foreign, news, norwegian_tweets, training

DANISH, SWEDISH = foreign("dan"), foreign("swe")
TREEBANK = "ud-no_bokmaal/no_bokmaal-ud-dev.conllu"
PRIORS = {UNNAMED: 3.0, STANDARD: 0.7, NYNORSK: 1.8, FOREIGN: 2.0, DANISH: 0.9}
# A word or two fit any region, and this one has the fewest speakers.
PRIORS[f"trøndersk{SPEECH}"] = 0.35


def transcripts(split: str) -> Iterator[Post]:
    """The informants' utterances. Each speaker is a document."""
    for number, (region, said) in enumerate(speakers(split)):
        for pairs in said:
            source, target = (" ".join(side).replace("_", " ") for side in zip(*pairs))
            yield Post(source, target, region, f"speaker {number}")


def as_typed(word: str, norm: str) -> tuple[str, str]:
    """Transcribers double a consonant after any short vowel, and mark syllabic ones."""
    word = regex.sub(r"([^aeiouyæøå])\1(?=[^aeiouyæøå])", r"\1", word.replace("'", ""))
    return (word if regex.search(r"(.)\1", norm) else regex.sub(r"(.)\1", r"\1", word)), norm


def written() -> list[Post]:
    """Tweets and made-up chat, without NorDial's development tweets."""
    regions = {p.source: p.label for p in labelled_posts("nb", "regions")}
    reserved = set(read_posts("nordial/tweet_dev.json"))
    posts = [p._replace(label=regions.get(p.source, p.label)) for p in texts.written("nb")]
    return [post for post in posts if post.source not in reserved]


def material() -> Material:
    rng = random.Random(0)
    spoken, typed = list(transcripts("train")), training(written())
    dialect = germanic.with_regions(typed, REGIONS)
    bokmaal, nynorsk = training(news("nob", STANDARD)), training(news("nno", NYNORSK))
    tweets = list(texts.sentences(norwegian_tweets("train", "bokmål", STANDARD)))
    treebank = texts.treebank(TREEBANK, STANDARD)
    standard = bokmaal + tweets + treebank[: len(treebank) * 2 // 3] + texts.norms(typed, STANDARD)
    imitator = Imitator([*cognates(nynorsk, bokmaal), *listed("nno")], 0.1, rng)
    nynorsk += texts.sentences(norwegian_tweets("train", "nynorsk", NYNORSK))
    word_list = texts.standard_words("nb", 200_000, standard, dialect, nynorsk)
    drawn = texts.drawn_from(word_list, 14_000, STANDARD, rng)
    # A short sentence with a Nynorsk word or two is as likely to be a western dialect.
    nynorsk += imitator.imitate(standard[len(bokmaal) :], NYNORSK, least=3)
    nynorsk += imitator.imitate(drawn[:6000], NYNORSK, least=3)

    for index, region in enumerate(REGIONS):
        pairs = [as_typed(*pair) for pair in germanic.pairs_of(spoken[::8], region)]
        pairs += germanic.pairs_of(dialect, region) * 3
        originals = (standard[len(bokmaal) :: 2] + drawn[:6000])[index :: len(REGIONS)]
        dialect += Imitator(pairs, 0.3, rng).imitate(originals, region)
    danish = training(news("dan", DANISH))
    imitator = Imitator([*cognates(danish, bokmaal), *listed("dan")], 0.3, rng)
    neighbours = danish + list(imitator.imitate(texts.norms(typed, STANDARD), DANISH, least=2))
    neighbours += training(news("swe", SWEDISH))
    neighbours += texts.norms(training(texts.written("sv")), SWEDISH)
    neighbours += texts.drawn("da", 8000, DANISH) + texts.drawn("sv", 8000, SWEDISH)
    neighbours += training(news("fao", FOREIGN) + news("isl", FOREIGN))[::3]

    posts = [*germanic.with_excerpts(standard + dialect + neighbours, rng), *nynorsk, *drawn]
    posts += germanic.nearly_standard(dialect, rng)
    posts += [post._replace(label=post.label + SPEECH) for post in spoken[::2]]
    posts = [*germanic.with_english(posts, rng), *germanic.distant_languages("de", "nl", "is")]
    return Material(posts, word_list, PRIORS)


def development_sets() -> dict[str, list[Post]]:
    spoken, said = list(transcripts("dev")), defaultdict(list)
    for post in spoken:
        said[post.label, post.document].append(post.source)
    commands = texts.commands("no", UNNAMED)
    bokmaal = [post for post in commands if post.document == "B"]
    treebank = texts.treebank(TREEBANK, STANDARD)
    # Many dialect versions are Bokmål too, in other words.
    known = texts.count_words(post.source for post in bokmaal + treebank + news("nob", STANDARD))
    dialect = [post for post in commands if set(texts.words_in(post.source)) - known.keys()]
    return {
        "NDC dev, speakers": [texts.text(". ".join(said[key]), *key) for key in said],
        "NDC dev, utterances": spoken,
        "Held-out written dialect": germanic.changed(texts.development(written())),
        "NorDial dev, dialect": norwegian_tweets("dev", "dialectal", UNNAMED),
        "NorDial dev, Bokmål": norwegian_tweets("dev", "bokmål", STANDARD),
        "NorDial dev, Nynorsk": norwegian_tweets("dev", "nynorsk", NYNORSK),
        "xSID, dialects, with a word not in Bokmål text": dialect,
        "xSID, Bokmål": texts.relabelled(bokmaal, STANDARD),
        "UD Bokmaal, last third of dev": treebank[len(treebank) * 2 // 3 :],
        "Held-out Nynorsk news": texts.development(news("nno", NYNORSK)),
        "xSID, Danish": texts.commands("da", FOREIGN),
        "UD Talbanken test": texts.treebank("ud-sv_talbanken/sv_talbanken-ud-test.conllu", FOREIGN),
    }
