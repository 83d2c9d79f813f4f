import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm.core import storage
from spacy_dialnorm.identification.identifier import Identifier
from spacy_dialnorm.identification.ngrams import VIEWS, NGrams

from .conftest import ROOT

# What release 0.1.0 gave: each document's probability of `hill`, and its sentences' dialects.
FORMAT_1 = {
    "misu": (0.659279, ["hill"]),
    "Rito pulo": (0.522888, ["hill"]),
    "sapi sapi moti": (0.651629, ["hill"]),
    "tichu|laari pomu|привет": (0.575587, ["hill", "coast", None]),
    "kiru lo": (0.039668, ["coast"]),
}


def identify(identifier, text, **options):
    return identifier.identify([[part.split() for part in text.split("|")]], **options)[0]


def reloaded(identifier):
    return Identifier(storage.unpack(storage.pack(identifier.classifier.to_data()), "saved").data)


@pytest.fixture
def format_1():
    path = ROOT / "tests/data/format_1/dialect_normalizer/identifier.bin"
    return Identifier(storage.unpack(path.read_bytes(), path).data)


@pytest.fixture
def toy(toy_pairs):
    identifier = Identifier()
    for source, target, dialect in toy_pairs[:200]:
        identifier.add(source.strip(".").split(), dialect)
        identifier.add(target.strip(".").split(), "standard")
    return identifier


@given(st.lists(st.lists(st.text("abc", min_size=1, max_size=4), min_size=1), min_size=1))
def test_each_distinct_ngram_counts_once_whatever_the_batch(sentences):
    texts = [" ".join(words) for words in sentences]
    ngrams = NGrams(texts, " ")
    for words, text, sizes in zip(sentences, texts, ngrams.sizes.reshape(-1, VIEWS).tolist()):
        runs = [(f" {text} ", n) for n in range(1, 6)] + [(tuple(words), n) for n in (1, 2)]
        assert sizes == [len({s[i : i + n] for i in range(len(s) - n + 1)}) for s, n in runs]
    assert ngrams.keys.tolist() == [
        key for text in texts for key in NGrams([text], " ").keys.tolist()
    ]


def test_format_1_gives_the_same_answers(format_1):
    for identifier in (format_1, reloaded(format_1), pickle.loads(pickle.dumps(format_1))):
        for text, (hill, sentences) in FORMAT_1.items():
            found = identify(identifier, text)
            assert found.sentences == sentences
            assert found.scores["hill"] == pytest.approx(hill, abs=1e-5)


def test_format_1_learns_new_words_and_labels(format_1):
    for vowel in "aiou":
        format_1.add([f"sh{vowel}sh{vowel}", f"h{vowel}sh"], "lake")
        format_1.add(["misu", f"misu{vowel}"], "~coast")
    trained = reloaded(format_1)
    found = [identify(trained, text).dialect for text in ("shasho hish", "misu", "tichu chochi")]
    assert found == ["lake", "coast", "hill"]


def test_hints_and_made_up_sentences_teach_their_label(toy):
    for vowel in "aiou":
        toy.add([f"hh{vowel}", f"{vowel}hhc"], "~coast")
        toy.add([f"cc{vowel}", f"{vowel}cch"], "*standard")
    trained = reloaded(toy)
    assert trained.labels == ("coast", "hill", "standard")
    assert identify(trained, "hha ohhc").dialect == "coast"
    assert identify(trained, "cca occh").dialect == "standard"
    assert identify(trained, "hha ohhc") == identify(toy, "hha ohhc")


def test_hints_alone_are_enough_for_a_label():
    identifier = Identifier()
    identifier.add(["chichi"], "~hill")
    identifier.add(["kaakaa"], "~coast")
    assert identify(identifier, "kaa").dialect == "coast"


def test_dialects_only(toy, toy_pairs):
    text = next(target for _, target, _ in toy_pairs[200:] if "ka" in target).strip(".") + "|42"
    assert identify(toy, text).sentences == ["standard", None]
    found = identify(toy, text, dialects_only=True)
    assert found.sentences[0] in ("coast", "hill") and found.sentences[1] is None
    assert found.scores["standard"] == 0
    assert np.isclose(sum(found.scores.values()), 1)


def test_documents_without_words(toy):
    for identifier in (toy, Identifier()):
        found = identifier.identify([[], [[]], [[], ["42"]]])
        assert found == [(None, {}, []), (None, {}, [None]), (None, {}, [None, None])]
