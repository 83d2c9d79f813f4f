"""Measures tagging accuracy and overhead with the bundled models, and rewrites docs/tagging.md.

python -m scripts.tagging.measure [LANG...]
"""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from spacy_dialnorm.alignment.texts import SET_ASIDE
from spacy_dialnorm.components.tagger import DialectTagger
from spacy_dialnorm.corpus.aligned import align_entries
from spacy_dialnorm.corpus.docs import to_doc
from spacy_dialnorm.files.lines import read_text, write_lines
from spacy_dialnorm.tagging.inner_pipeline import BUNDLED
from spacy_dialnorm.text.arabic import plain_alefs

from .. import ASSETS
from ..prepare_sv import TEST_GROUP, swedia
from . import corpora
from .arabic_labels import tagged_posts
from .corpora import Sentence, Tagged
from .train_standard import TAGGERS

PAGE = Path("docs/tagging.md")
START, END = "<!-- measured -->", "<!-- end of measured -->"
HEADER = "Text", "Measure", "Words", "Raw", "`norm_`", "`dialect_tagger`", "Gold norms"
STOCK = "de_core_news_sm"
REPEATS = 5
OPEN_CLASSES = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "AUX": "verb", "ADJ": "adjective"}
Rows = Iterator[list[str]]


class Measure(NamedTuple):
    name: str
    found: Callable[[Token], str]
    gold: Callable[[Tagged], str | None] = attrgetter("tag")


STTS, UPOS = Measure("STTS", attrgetter("tag_")), Measure("UPOS", attrgetter("pos_"))
STTS_AS_UPOS = UPOS._replace(gold=lambda word: corpora.UPOS_OF_STTS.get(word.tag or "", "X"))
STEMS = Measure("UPOS", lambda token: corpora.ARABIC_CLASSES.get(token.pos_, token.pos_))
FOUR_CLASSES = Measure(
    "four classes",
    lambda token: OPEN_CLASSES.get(token.pos_, "other"),
    lambda word: OPEN_CLASSES.get(word.tag or "", "other"),
)
LEMMAS = Measure("lemma", lambda token: plain_alefs(token.lemma_), lambda w: plain_alefs(w.lemma))


def to_docs(vocab: Vocab, sentences: Iterable[Sentence], gold_norms: bool = False) -> Iterator[Doc]:
    for sentence in sentences:
        doc = Doc(vocab, [word.text for word in sentence], [word.space for word in sentence])
        for token, word in zip(doc, sentence if gold_norms else ()):
            token._.norm = word.norm
        yield doc


class Ways:
    """The ways to run one tagger on dialect text."""

    def __init__(self, name: str | Path) -> None:
        self.alone = spacy.load(name)
        self.through_norm: Language | None = spacy.load(name)
        self.through_norm.add_pipe("dialect_normalizer", first=True)
        self.wrapped = spacy.blank(self.alone.vocab.lang)
        self.wrapped.add_pipe("dialect_normalizer")
        self.component: Any = self.wrapped.add_pipe(
            "dialect_tagger", config={"pipeline": str(name)}
        )

    def rows(self, text: str, sentences: Sequence[Sentence], *measures: Measure) -> Rows:
        """A row of the table for each measure."""
        results = [
            list(nlp.pipe(to_docs(nlp.vocab, sentences))) if nlp else []
            for nlp in (self.alone, self.through_norm, self.wrapped)
        ]
        normalized = to_docs(self.wrapped.vocab, sentences, gold_norms=True)
        results.append(
            [] if sentences[0][0].norm is None else list(self.component.pipe(normalized))
        )
        for measure in measures:
            gold = [word.tag and measure.gold(word) for line in sentences for word in line]
            row = [text, measure.name, f"{sum(map(bool, gold)):,}"]
            for docs in results:
                found = (measure.found(token) for doc in docs for token in doc)
                right = [wanted == given for wanted, given in zip(gold, found) if wanted]
                row.append(f"{100 * mean(right):.2f}" if right else "–")
            print(*row, sep="\t", flush=True)
            yield row


def swiss_german(ways: Ways) -> Rows:
    for genre in ("wiki", "blogs"):
        yield from ways.rows(f"Swiss German: NOAH {genre}", corpora.noah(genre), STTS, STTS_AS_UPOS)
    standard = corpora.treebank(ASSETS / "ud-de_gsd/de_gsd-ud-test.conllu", corpora.UPOS)
    yield from ways.rows("Standard German: UD GSD test", standard, UPOS)


def norwegian(ways: Ways) -> Rows:
    measure = STTS._replace(name="word class")
    yield from ways.rows("Norwegian: NDC treebank", list(corpora.norwegian_dialects()), measure)
    yield from ways.rows("Bokmål: UD, held out", corpora.norwegian_standard()[1], measure)


def arabic(ways: Ways) -> Rows:
    # This tagger does not read `norm_`.
    ways.through_norm = None
    tweets = [tweet for group in corpora.TWEET_GROUPS for tweet in corpora.tweets(group) if tweet]
    yield from ways.rows("Arabic: QCRI tweets", tweets, STEMS)
    yield from ways.rows("Arabic: Lebanese posts", list(corpora.lebanese()), FOUR_CLASSES, LEMMAS)
    posts = [post.raw for post in tagged_posts() if post.is_dev]
    yield from ways.rows("Arabic: model-labelled posts, held out", posts, UPOS, LEMMAS)
    yield from ways.rows("Arabic: UD South Levantine", list(corpora.south_levantine()), STEMS)
    yield from ways.rows("Standard Arabic: UD PADT test", corpora.arabic_standard("test"), STEMS)


def swedish(ways: Ways) -> Rows:
    """There are no gold tags. The tagger's own, on the standard side, stand in for them."""
    docs = (to_doc(ways.wrapped, line) for line in align_entries(swedia(TEST_GROUP)))
    sentences = [
        [
            Tagged(t.text, t.tag_ if t._.norm and t._.norm_score != SET_ASIDE else None, space)
            for t, space in zip(doc, doc.to_array("SPACY").astype(bool).tolist())
        ]
        for doc in DialectTagger(ways.wrapped.vocab, ways.alone).pipe(docs)
    ]
    # The small taggers keep their universal tags in `tag_`.
    agreement, universal = STTS._replace(name="agreement"), STTS._replace(name="UPOS")
    yield from ways.rows("Finland Swedish: SweDia, unseen speakers", sentences, agreement)
    yield from ways.rows("Swedish: UD Talbanken test", corpora.swedish_standard("test"), universal)


def seconds(work: Callable[[], list]) -> tuple[float, list]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def overhead(ways: Ways) -> str:
    component: DialectTagger = ways.component
    tagger = component.tagger
    assert isinstance(tagger, Language)

    def measure() -> tuple[float, float]:
        docs = to_docs(ways.wrapped.vocab, corpora.noah("wiki"))
        normalized = list(ways.wrapped.pipe(docs, disable=[component.name]))
        building, prepared = seconds(lambda: list(map(component.prepare, normalized)))
        tagging, _ = seconds(lambda: list(tagger.pipe(doc for _, doc in prepared)))
        start = time.process_time()
        component.set_annotations(normalized, prepared)
        return building + time.process_time() - start, tagging

    own, tagging = map(min, zip(*(measure() for _ in range(REPEATS))))
    return (
        f"Building the normalized docs and copying back take {own / tagging:.0%} of the time of "
        f"`{STOCK}` itself:\n{own:.2f} s beside {tagging:.2f} s for NOAH wiki, with a doc for each "
        f"sentence (processor time, best of {REPEATS})."
    )


# Each language's measurements, its tagger, and the words that name its rows.
LANGUAGES = {
    "de": (swiss_german, STOCK, ("German",)),
    "ar": (arabic, BUNDLED / "ar", ("Arabic",)),
    "nb": (norwegian, TAGGERS / "nb/model-best", ("Norwegian", "Bokmål")),
    "sv": (swedish, TAGGERS / "sv/model-best", ("Swedish",)),
}


def main(chosen: Sequence[str]) -> None:
    """Measure some languages, and keep the page's figures for the others."""
    before, rest = read_text(PAGE).split(START)
    measured, after = rest.split(END)
    old_table, _, timing = measured.strip().split("\n\n")
    old = [line.strip("| ").split(" | ") for line in old_table.splitlines()]
    rows: list[list[str]] = []
    for lang, (measure, tagger, names) in LANGUAGES.items():
        if lang in chosen:
            ways = Ways(str(tagger))
            rows += measure(ways)
            timing = overhead(ways) if tagger == STOCK else timing
        else:
            rows += [row for row in old if any(name in row[0] for name in names)]
    raw, _, ours, gold = map(float, next(row for row in rows if "NDC" in row[0])[3:])
    table = [HEADER, ["---"] * 2 + ["--:"] * (len(HEADER) - 2), *rows]
    paragraphs = [
        "\n".join(f"| {' | '.join(row)} |" for row in table),
        f"In Norwegian, `dialect_tagger` closes {(ours - raw) / (gold - raw):.0%} of the gap "
        "between raw text and gold norms.",
        timing,
    ]
    write_lines(PAGE, ["\n\n".join([before + START, *paragraphs, END + after]).rstrip()])


if __name__ == "__main__":
    main(sys.argv[1:] or list(LANGUAGES))
