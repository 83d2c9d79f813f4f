"""Measures tagging accuracy and overhead with the bundled models, and rewrites docs/tagging.md."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_dialnorm.alignment.texts import SET_ASIDE
from spacy_dialnorm.components.tagger import DialectTagger
from spacy_dialnorm.corpus.aligned import align_entries
from spacy_dialnorm.corpus.docs import to_doc
from spacy_dialnorm.files.lines import read_text, write_lines

from ..prepare_ar import TWEET_GROUPS
from ..prepare_sv import TEST_GROUP, swedia
from ..resources import ASSETS
from . import corpora
from .corpora import Sentence, Tagged
from .train import TAGGERS

PAGE = Path("docs/tagging.md")
START, END = "<!-- measured -->", "<!-- end of measured -->"
HEADER = "Text", "Measure", "Words", "Raw", "`norm_`", "`dialect_tagger`", "Gold norms"
STOCK = "de_core_news_sm"
REPEATS = 5


def to_docs(vocab: Vocab, sentences: Iterable[Sentence], gold_norms: bool = False) -> Iterator[Doc]:
    for sentence in sentences:
        doc = Doc(vocab, [word.text for word in sentence], [word.space for word in sentence])
        for token, word in zip(doc, sentence if gold_norms else ()):
            token._.norm = word.norm
        yield doc


class Ways:
    """The ways to run one tagger on dialect text."""

    def __init__(self, name: str | Path) -> None:
        self.alone, self.through_norm = spacy.load(name), spacy.load(name)
        self.through_norm.add_pipe("dialect_normalizer", first=True)
        self.wrapped = spacy.blank(self.alone.vocab.lang)
        self.wrapped.add_pipe("dialect_normalizer")
        self.component: Any = self.wrapped.add_pipe(
            "dialect_tagger", config={"pipeline": str(name)}
        )

    def row(self, text: str, measure: str, sentences: Sequence[Sentence]) -> list[str]:
        results: list[Iterable[Doc]] = [
            nlp.pipe(to_docs(nlp.vocab, sentences))
            for nlp in (self.alone, self.through_norm, self.wrapped)
        ]
        if sentences[0][0].norm is not None:
            results.append(self.component.pipe(to_docs(self.wrapped.vocab, sentences, True)))
        gold = [word.tag for sentence in sentences for word in sentence]
        count = sum(map(bool, gold))
        scores = []
        for docs in results:
            # The small taggers keep their universal tags in `tag_`.
            universal = measure == "UPOS" and "morphologizer" in self.alone.pipe_names
            found = [token.pos_ if universal else token.tag_ for doc in docs for token in doc]
            scores.append(f"{100 * sum(a == b for a, b in zip(found, gold)) / count:.2f}")
        row = [text, measure, f"{count:,}", *scores, "–"][: len(HEADER)]
        print(*row, sep="\t", flush=True)
        return row


def swiss_german(ways: Ways) -> Iterator[list[str]]:
    genres = {genre: corpora.noah(genre) for genre in ("wiki", "blogs")}
    for genre, sentences in genres.items():
        yield ways.row(f"Swiss German: NOAH {genre}", "STTS", sentences)
    for genre, sentences in genres.items():
        yield ways.row(f"Swiss German: NOAH {genre}", "UPOS", corpora.with_upos(sentences))
    standard = corpora.treebank(ASSETS / "ud-de_gsd/de_gsd-ud-test.conllu", corpora.UPOS)
    yield ways.row("Standard German: UD GSD test", "UPOS", standard)


def norwegian(ways: Ways) -> Iterator[list[str]]:
    yield ways.row("Norwegian: NDC treebank", "word class", list(corpora.norwegian_dialects()))
    yield ways.row("Bokmål: UD, held out", "word class", corpora.norwegian_standard()[1])


def arabic(ways: Ways) -> Iterator[list[str]]:
    tweets = [tweet for group in TWEET_GROUPS for tweet in corpora.tweets(group) if tweet]
    yield ways.row("Arabic: QCRI tweets", "UPOS", tweets)
    yield ways.row("Arabic: UD South Levantine", "UPOS", list(corpora.south_levantine()))
    yield ways.row("Standard Arabic: UD PADT test", "UPOS", corpora.arabic_standard("test"))


def swedish(ways: Ways) -> Iterator[list[str]]:
    """There are no gold tags. The tagger's own, on the standard side, stand in for them."""
    docs = (to_doc(ways.wrapped, line) for line in align_entries(swedia(TEST_GROUP)))
    sentences = [
        [
            Tagged(t.text, t.tag_ if t._.norm and t._.norm_score != SET_ASIDE else None, space)
            for t, space in zip(doc, doc.to_array("SPACY").astype(bool).tolist())
        ]
        for doc in DialectTagger(ways.wrapped.vocab, ways.alone).pipe(docs)
    ]
    yield ways.row("Finland Swedish: SweDia, unseen speakers", "agreement", sentences)
    yield ways.row("Swedish: UD Talbanken test", "UPOS", corpora.swedish_standard("test"))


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


def main() -> None:
    german = Ways(STOCK)
    rows = list(swiss_german(german))
    for lang, measure in (("nb", norwegian), ("ar", arabic), ("sv", swedish)):
        rows += measure(Ways(TAGGERS / lang / "model-best"))
    raw, _, ours, gold = map(float, next(row for row in rows if "NDC" in row[0])[3:])
    table = [HEADER, ["---"] * 2 + ["--:"] * (len(HEADER) - 2), *rows]
    paragraphs = [
        "\n".join(f"| {' | '.join(row)} |" for row in table),
        f"In Norwegian, `dialect_tagger` closes {(ours - raw) / (gold - raw):.0%} of the gap "
        "between raw text and gold norms.",
        overhead(german),
    ]
    print(*paragraphs[1:], sep="\n")
    page = read_text(PAGE)
    before, after = page.partition(START)[0], page.partition(END)[2]
    write_lines(PAGE, ["\n\n".join([before + START, *paragraphs, END + after])])


if __name__ == "__main__":
    main()
