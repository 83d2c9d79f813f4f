import pickle
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm.core import storage
from spacy_dialnorm.errors import DialnormError
from spacy_dialnorm.identification import classifier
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


def made_up(letters, count, seed=0, length=6):
    """Sentences from a vocabulary of sixty words with these letters."""
    rng = random.Random(letters)
    words = ["".join(rng.choices(letters, k=rng.randint(3, 6))) for _ in range(60)]
    rng.seed(seed)
    return [rng.choices(words, k=length) for _ in range(count)]


def taught(texts, priors=None):
    identifier = Identifier()
    identifier.priors = priors or {}
    for label, sentences in texts.items():
        for words in sentences:
            identifier.add(words, label)
    return reloaded(identifier)


def dialects(identifier, sentences):
    return [found.dialect for found in identifier.identify([[words] for words in sentences])]


@given(st.lists(st.text("abc", min_size=2, max_size=6), min_size=1))
def test_words_and_endings_have_the_keys_of_their_ngrams(words):
    for word, keys in zip(words, NGrams([" ".join(words)], "  ").word_keys().T.tolist()):
        assert set(keys) <= set(NGrams([word], " ").keys.tolist())


def test_domains_are_learned_apart_and_reported_as_their_label():
    letters = {"hill@speech": "abc", "hill@posts": "def", "coast": "ghi", "standard": "jkl"}
    letters |= {"foreign@one": "mno", "foreign@two": "pqr"}
    identifier = taught({label: made_up(own, 60) for label, own in letters.items()})
    assert identifier.labels == ("coast", "hill", "standard")
    unseen = [made_up(own, 1, seed=1)[0] for own in letters.values()]
    assert dialects(identifier, unseen) == ["hill", "hill", "coast", "standard", None, None]
    assert np.allclose(identifier.classifier.predict(unseen).sum(1), 1)


def test_further_text_joins_a_label_that_has_only_domains():
    identifier = taught({"hill@speech": made_up("abc", 60), "standard": made_up("jkl", 60)})
    for words in made_up("xyz", 20):
        identifier.add(words, "hill")
    assert identifier.to_data()["classes"] == ["standard", "hill@speech"]
    assert dialects(identifier, made_up("xyz", 1, seed=1)) == ["hill"]


def test_the_priors_of_labels_and_of_domains_decide_ambiguous_text():
    texts = {"hill@posts": made_up("abc", 300), "standard": made_up("abc", 300, seed=1)}
    unseen = made_up("abc", 20, seed=2)
    for name, label in (("hill", "hill"), ("hill@posts", "hill"), ("standard", "standard")):
        assert set(dialects(taught(texts, {name: 50.0}), unseen)) == {label}


def test_one_dialect_word_decides_a_long_sentence():
    def mixed(count, seed):
        pairs = zip(made_up("abcdef", count, seed, 15), made_up("abcdeg", count, seed, 1))
        return [standard + word for standard, word in pairs]

    standard = made_up("abcdef", 300, length=16)
    texts = {"hill": made_up("abcdeg", 300), "dialect@mixed": mixed(300, 1), "standard": standard}
    identifier = taught(texts)
    assert dialects(identifier, mixed(40, 2)).count("hill") >= 38
    assert dialects(identifier, made_up("abcdef", 40, 3, 16)).count("standard") >= 38


def test_training_memory_is_at_most_linear_in_the_labels(monkeypatch):
    monkeypatch.setattr(classifier, "_MOST_ROWS", 20_000)

    def peak(labels):
        tracemalloc.start()
        taught({f"place{n}": made_up("abcdef", 10, seed=n, length=2) for n in range(labels)})
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(120) < 3 * peak(40)


def test_too_many_labels_are_refused():
    with pytest.raises(DialnormError, match="at most 1000 labels, not 1001"):
        taught({f"place{n}": [["word"]] for n in range(1001)})
