"""Prepares Norwegian from labelled tweets and messages, and the Nordic Dialect Corpus."""

import html
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from spacy_dialnorm.corpus.aligned import Aligned, align_entries
from spacy_dialnorm.corpus.vertical import word_pair_entry
from spacy_dialnorm.files.lines import read_lines, read_text
from spacy_dialnorm.labels import UNNAMED

from . import ASSETS, resources
from .labelled import Post, training_posts
from .written import (
    SPEECH,
    WRITTEN,
    Intruders,
    align_posts,
    from_pieces,
    pieces_of,
    rare_respelled_words,
    read_names,
    unchanged,
    varied,
)

REGIONS = "east", "north", "trøndersk", "west"
UTTERANCE = regex.compile(r'<u [^>]*speaker="([^"]*)"[^>]*>\n(.*?)</u>', regex.DOTALL)
# The shares of posts that are also trained on in Bokmål, and of utterances in a writer's spelling.
STANDARD_SHARE, WRITTEN_DOWN_SHARE = 0.12, 0.15
LISTED_WORDS = 300_000
Pairs = list[tuple[str, str]]


def utterances(path: Path) -> Iterator[tuple[str, Pairs]]:
    """Each speaker with the word pairs said. Pauses, broken-off words and codes are left out."""
    for speaker, body in UTTERANCE.findall(read_text(path)):
        rows = (html.unescape(line).partition("\t") for line in body.splitlines())
        pairs = [
            (word, norm) for word, _, norm in rows if regex.fullmatch(r"[\p{L}'_]+", word + norm)
        ]
        if pairs:
            yield speaker, pairs


def speakers(split: str) -> Iterator[tuple[str, list[Pairs]]]:
    """The region and the utterances of each informant of a split's places."""
    places = resources.norwegian_places()
    # These informants are the test set for tagging.
    reserved = set(read_lines(ASSETS / "norwegian_treebank_speakers.txt"))
    said: dict[tuple[str, str], list[Pairs]] = defaultdict(list)
    for path in sorted((ASSETS / "ndc-aligned/aligned").glob("*.vrt")):
        place = resources.place_of(path.name)
        for speaker, pairs in utterances(path) if places[place][1] == split else ():
            if regex.fullmatch(rf"{place}_\d\w+", speaker) and speaker not in reserved:
                said[place, speaker].append(pairs)
    return ((places[place][0], some) for (place, _), some in said.items())


def transcripts(split: str, domain: str = "") -> list[Aligned]:
    entries = [
        word_pair_entry(pairs, region + domain)
        for region, said in speakers(split)
        for pairs in said
    ]
    return list(align_entries(entries))


def written_down(sentence: Aligned, rng: random.Random) -> Aligned:
    """An utterance as it might be typed: partly in standard spelling, without the transcribers'
    doubled letters, and with a mark at its end."""
    standard_share, pairs = rng.random() ** 0.7, []
    for word, norm in pieces_of(sentence):
        word = regex.sub(r"(\p{L})\1+", lambda run: run[0] if run[0] in norm else run[1], word)  # noqa: B023
        pairs.append((norm if norm and rng.random() < standard_share else word, norm))
    mark = rng.choice(".!?")
    return from_pieces([*pairs, (mark, mark)], None)


def untokenized(post: Post) -> Post:
    """Most of NorDial has spaces before its punctuation, as its writers did not."""
    source, target = (regex.sub(r" (?=[.,!?)])|(?<=\() ", "", text) for text in post[:2])
    return post._replace(source=source, target=target)


def word_classes(words: Iterable[str]) -> dict[str, str]:
    """Each form's parts of speech in Norsk ordbank, and how it differs from its lemma."""
    tables, classes = resources.lookup_table("nb", "lemma_exc"), {}
    for word in words:
        kinds = [
            f"{kind}={word in forms[word] or word[-2:]}"
            for kind, forms in tables.items()
            if word in forms
        ]
        if kinds:
            classes[word] = " ".join(kinds)
    return classes


def main() -> None:
    rng = random.Random(0)
    spoken = transcripts("train", SPEECH)
    posts = align_posts(
        [*map(untokenized, training_posts("nb"))],
        lambda post: post.label if post.label in REGIONS else UNNAMED,
    )
    intruders = Intruders("nb", rare_respelled_words(spoken[::5]), rng)
    train = []
    for post in posts:
        if rng.random() < STANDARD_SHARE:
            train.append(unchanged(post.target, post.dialect))
        train.append(varied(post, intruders, rng))
    treebank = resources.treebank_sentences(ASSETS / "ud-no_bokmaal/no_bokmaal-ud-dev.conllu")
    standard = treebank[: len(treebank) // 3]
    train += [unchanged(text, UNNAMED + WRITTEN) for text in standard[::2]]
    for sentence in spoken:
        train.append(sentence)
        if rng.random() < WRITTEN_DOWN_SHARE:
            train.append(written_down(sentence, rng))
    resources.write_corpus("nb", "train", train)
    resources.write_corpus("nb", "dev", transcripts("dev")[::10])

    frequencies = resources.word_frequencies("nb", LISTED_WORDS)
    text = standard + read_lines(ASSETS / "ntrex/newstest2019-ref.nob.txt")
    resources.write_resources("nb", frequencies, text, read_names("nb"), word_classes(frequencies))


if __name__ == "__main__":
    main()
