"""Text for telling Swiss German from Standard German and from its neighbours."""

import random
import unicodedata
from collections.abc import Iterator
from xml.etree import ElementTree

import regex

from spacy_dialnorm.files.lines import read_lines, read_text
from spacy_dialnorm.labels import FOREIGN, STANDARD, UNNAMED

from .. import ASSETS
from ..labelled import Post
from . import germanic, texts
from .germanic import SPEECH
from .imitation import Imitator, Pair, cognates, listed
from .texts import Material, foreign, news, training

SWISS = "gsw"
BAVARIAN, LUXEMBOURGISH, DUTCH = map(foreign, ("bar", "ltz", "nld"))
PRIORS = {SWISS: 5.0, UNNAMED: 1.5, STANDARD: 2.0, FOREIGN: 2.0}


def archimob(split: str) -> Iterator[Post]:
    blocks = regex.split(r"\n\s*\n", read_text(ASSETS / f"archimob/{split}.norm").strip())
    for number, block in enumerate(blocks):
        words, norms = zip(*(line.partition("\t")[::2] for line in block.splitlines()))
        yield Post(" ".join(words), " ".join(norms), SWISS + SPEECH, f"archimob {number // 50}")


def without_accents(post: Post) -> Post:
    """Transcribers mark open and nasal vowels, and writers do not."""
    plain = regex.sub("[\u0300\u0301\u0303]", "", unicodedata.normalize("NFD", post.source))
    return post._replace(source=unicodedata.normalize("NFC", plain))


def with_apostrophes(post: Post) -> Post:
    """Some write d'Stadt for d Stadt, as Luxembourgish does."""
    return post._replace(source=regex.sub(r"(?i)\b([dsz]) (?=\w)", r"\1'", post.source))


def written() -> list[Post]:
    rows = (line.split("\t") for line in read_lines(ASSETS / "swiss_german_sentences.tsv")[3:])
    older = [Post(row[0], row[1], SWISS, f"sentences {n // 20}") for n, row in enumerate(rows)]
    return texts.relabelled(texts.written("de") + older, SWISS)


def bavarian() -> tuple[list[Post], list[Pair]]:
    """MaiBaam without its xSID sentences, and the training part's words with German lemmas."""
    posts, pairs = [], []
    blocks = read_text(ASSETS / "maibaam/bar_maibaam-ud-test.conllu").strip().split("\n\n")
    for number, block in enumerate(blocks):
        if "sent_id = xsid" not in block:
            line = regex.findall(r"# text = (.*)", block)[0]
            posts.append(texts.text(line, BAVARIAN, f"maibaam {number // 5}"))
            if not posts[-1].is_dev:
                row = r"(?m)^\d+\t(\w+)\t_\t(?:NOUN|ADJ|ADV|VERB)\t.*GermanLemma=(\w+)"
                pairs += regex.findall(row, block.replace("ß", "ss"))
    return posts, [(word.lower(), lemma.lower()) for word, lemma in pairs]


def material() -> Material:
    rng = random.Random(0)
    swiss, spoken = training(written()), list(archimob("train"))
    chat = [post for post in swiss if post.document.startswith(("made up", "sentences"))]
    german, luxembourgish = training(news("deu", STANDARD)), training(news("ltz", LUXEMBOURGISH))
    real = german + texts.treebank("ud-de_gsd/de_gsd-ud-dev.conllu", STANDARD)
    standard = real + texts.norms(swiss, STANDARD)
    word_list = texts.standard_words("de", 300_000, standard, swiss)
    drawn = texts.drawn_from(word_list, 14_000, STANDARD, rng)
    everyday = texts.norms(chat, STANDARD) + drawn[:3000]

    pairs = germanic.pairs_of(swiss, SWISS)
    dialect = germanic.changed(swiss) + list(Imitator(pairs, 0.5, rng).imitate(drawn[:6000], SWISS))
    maibaam, lemmas = bavarian()
    neighbours = training(maibaam + news("nld", DUTCH)) + luxembourgish
    neighbours += texts.drawn("nl", 4000, DUTCH)
    imitator = Imitator(lemmas + listed("bar"), 0.4, rng)
    neighbours += imitator.imitate(everyday + real[::2], BAVARIAN, least=2)
    imitator = Imitator([*cognates(luxembourgish, german), *listed("ltz")], 0.4, rng)
    neighbours += imitator.imitate(everyday[::2], LUXEMBOURGISH, least=2)

    posts = [*germanic.with_excerpts(standard + dialect + neighbours, rng), *drawn]
    posts += germanic.nearly_standard(dialect, rng)
    posts = [with_apostrophes(p) if p.label == SWISS and rng.random() < 0.3 else p for p in posts]
    posts += [without_accents(post) if n % 2 else post for n, post in enumerate(spoken)]
    # Switzerland writes no ß, so that letter must not be what tells the standard.
    posts = [
        p._replace(source=p.source.replace("ß", "ss")) if rng.random() < 0.6 else p for p in posts
    ]
    posts = [*germanic.with_english(posts, rng), *germanic.distant_languages("da", "sv", "nb")]
    return Material(posts, word_list, PRIORS)


def development_sets() -> dict[str, list[Post]]:
    noah = [
        texts.text([word.text or "" for word in sentence], SWISS, genre)
        for genre in ("wiki", "blogs")
        for sentence in ElementTree.parse(ASSETS / f"noah/{genre}.xml").iter("s")
    ]
    return {
        "ArchiMob dev": texts.relabelled(archimob("dev"), SWISS),
        "NOAH": noah,
        "Held-out written Swiss German": germanic.changed(texts.development(written())),
        "xSID, Bernese": texts.commands("gsw", SWISS),
        "xSID, German": texts.commands("de", STANDARD),
        "UD GSD test": texts.treebank("ud-de_gsd/de_gsd-ud-test.conllu", STANDARD),
        "xSID, Bavarian": texts.commands("de-ba", FOREIGN),
        "xSID, Munich": texts.commands("de-muc", FOREIGN),
        "xSID, Dutch": texts.commands("nl", FOREIGN),
        "Held-out MaiBaam": texts.relabelled(texts.development(bavarian()[0]), FOREIGN),
        "Held-out Luxembourgish news": texts.development(news("ltz", FOREIGN)),
    }
