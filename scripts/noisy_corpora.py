"""Measures `dialnorm train` on small corpora of noisy text, against the most frequent replacement.

Usage: python -m scripts.noisy_corpora FOLDER [CORPUS ...]

A corpus is model-labelled tweets, or news with made-up noise. The baseline gets the whole training
file, of which `dialnorm train` splits off a tenth. Both are scored on other documents.
"""

import random
import re
import sys
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean

import spacy
from wordfreq import zipf_frequency

from spacy_dialnorm.cli.train import train
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.evaluation.measures import score_norms
from spacy_dialnorm.evaluation.predictions import predict
from spacy_dialnorm.files.lines import write_lines
from spacy_dialnorm.training.baselines import most_frequent_replacement

from .labelled import Post, labelled_posts
from .posts import read_posts

# For each language, the words to train on, and NTREX's name for it if its noise is made up.
CORPORA = {
    "nb": (20_000, None),
    "da": (12_000, "dan"),
    "nl": (20_000, "nld"),
    "ar": (30_000, None),
    "de": (15_000, "deu"),
    "sv": (28_000, "swe"),
    "is": (12_000, "isl"),
}
TWEETS = "nordial", "arsarcasm", "iq-ciad", "sa-irony", "shami"
HELD_OUT_WORDS = 12_000
KEY_ROWS = "qwertyuiop", "asdfghjkl", "zxcvbnm"
VOWEL = "[aeiouyåäöæøüáéíóúý]"
WORD = re.compile(r"[^\W\d_]+")


def mistype(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    row = next((row for row in KEY_ROWS if letter in row), letter)
    near = rng.choice(row[max(row.index(letter) - 1, 0) : row.index(letter) + 2])
    slips = "", near, letter + near, letter * 2
    return rng.choice(
        [*(head + slip + tail for slip in slips), head[:-1] + letter + head[-1] + tail]
    )


def stretch(word: str, rng: random.Random) -> str:
    at = rng.choice([len(word) - 1, *(vowel.start() for vowel in re.finditer(VOWEL, word))])
    return word[:at] + word[at] * rng.randint(1, 6) + word[at:]


def drop_diacritics(word: str, rng: random.Random) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


def abbreviate(word: str, rng: random.Random) -> str:
    consonants = word[0] + re.sub(VOWEL, "", word[1:])
    clipped = word[: rng.randint(2, max(2, len(word) - 2))]
    # Some short forms cannot be derived from their word.
    slang = word[0] + "".join(rng.choices("aeiouxzkj", k=rng.randint(1, 3)))
    return rng.choice([consonants, consonants[:3], clipped, clipped[:-1] + word[-1], slang])


class Noise:
    """The habits of one made-up community, and the slips of its writers."""

    def __init__(self, lang: str, words: Sequence[str]) -> None:
        self.lang, self.rng = lang, random.Random(lang)
        long_words = [word for word in words if len(word) > 4 and word.islower()]
        self.habits = []
        for word in self.rng.sample(long_words, 12):
            at = self.rng.choice([len(word) - 2, self.rng.randrange(len(word) - 2)])
            old = word[at : at + 2]
            new = self.rng.choice([old[0], old[1], old[0] + self.rng.choice("aeiouhjkz")])
            self.habits.append((old + "$" * (at == len(word) - 2), new))

    def by_habit(self, word: str, rng: random.Random) -> str:
        for old, new in rng.sample(self.habits, 4):
            word = re.sub(old, new, word, count=1)
        return word

    def respell(self, match: re.Match) -> str:
        word = match[0]
        if len(word) < 3 or word.isupper():
            return word
        # Each word has its own short form, and the commoner it is, the likelier it has one.
        own = random.Random(self.lang + word.lower())
        has_short_form = own.random() < 0.1 * (zipf_frequency(word, self.lang) - 3)
        if has_short_form and self.rng.random() < 0.5 * own.random():
            return abbreviate(word, own)
        slips: list[tuple[Callable[[str, random.Random], str], float]] = [
            (self.by_habit, 0.15),
            (drop_diacritics, 0.1),
            (mistype, 0.015),
            (stretch, 0.007),
        ]
        for slip, chance in slips:
            if len(word) > 1 and self.rng.random() < chance:
                word = slip(word, self.rng)
        return word

    def pair(self, sentence: str) -> tuple[str, str]:
        source, target = "", []
        for word in sentence.split():
            # Many writers use no capitals, so that names look like any unknown word.
            word = word.lower() if zlib.crc32(sentence.encode()) % 2 else word
            if word.isalpha() and len(word) > 3 and self.rng.random() < 0.015:
                # Slang and user names, which look like errors and stay.
                word = noisy = self.rng.choice([abbreviate, mistype])(word, self.rng) + (
                    self.rng.choice(["", "z", "o", "ie"])
                )
            else:
                noisy = WORD.sub(self.respell, word)
            runs_on = word.isalpha() and len(word) < 5 and self.rng.random() < 0.012
            source += noisy + " " * (not runs_on)
            target.append(word)
        return source.strip(), " ".join(target)


def posts_of(lang: str) -> Iterator[Post]:
    if (name := CORPORA[lang][1]) is None:
        posts = labelled_posts(lang)
        yield from (post for post in posts if post.document.startswith(TWEETS) and not post.is_dev)
        return
    sentences = read_posts(f"ntrex/newstest2019-ref.{name}.txt")
    noise = Noise(lang, WORD.findall(" ".join(sentences)))
    for sentence, document in zip(filter(None, sentences), read_posts("ntrex/DOCUMENT_IDS.tsv")):
        yield Post(*noise.pair(sentence), "", document)


def write_corpus(lang: str, folder: Path) -> tuple[Path, Path]:
    """The training file and the held-out file, which share no document."""
    documents: dict[str, list[Post]] = {}
    for post in posts_of(lang):
        documents.setdefault(post.document, []).append(post)
    remaining = iter(random.Random(0).sample(list(documents.values()), len(documents)))
    paths = folder / f"{lang}-train.tsv", folder / f"{lang}-held-out.tsv"
    for path, room in zip(paths, (CORPORA[lang][0], HELD_OUT_WORDS)):
        posts: list[Post] = []
        while room > 0 and (document := next(remaining, None)):
            posts += document
            room -= sum(len(post.source.split()) for post in document)
        rows = (f"{post.source}\t{post.target}".replace('"', "") for post in posts)
        write_lines(path, ["source\ttarget", *rows])
    return paths


def measure(lang: str, folder: Path) -> float:
    """Print the error reduction of the baseline and of a new model, and return the difference."""
    training, held_out = write_corpus(lang, folder)
    train([training], folder / lang, lang)
    gold = read_corpus(held_out)
    baseline = score_norms(gold, most_frequent_replacement(read_corpus(training), gold))
    model = score_norms(gold, predict(spacy.load(folder / lang), gold))
    before, after = 100 * baseline["norm_err"], 100 * model["norm_err"]
    print(f"{lang}: ERR {before:.1f} by the most frequent replacement, {after:.1f} by the model")
    return after - before


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    gains = [measure(lang, Path(sys.argv[1])) for lang in sys.argv[2:] or CORPORA]
    print(f"Mean gain: {mean(gains):.1f}")
