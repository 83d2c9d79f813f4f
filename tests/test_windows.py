"""What surrounds a generating network, tested with a scripted one."""

import math

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm.components.normalizer import DialectNormalizer
from spacy_dialnorm.engines.base import Sentence
from spacy_dialnorm.engines.neural.guard import Guard
from spacy_dialnorm.engines.neural.hypotheses import Hypothesis
from spacy_dialnorm.engines.neural.neural_engine import NeuralEngine
from spacy_dialnorm.engines.neural.windows import windows
from spacy_dialnorm.text.segments import WORD, segment

NLP = spacy.blank("xx")
PROTECTED = ["http://a.se/ja", "😀", "12,5", "[ja ja]", "@ja", "#ja", "\n", "ø" * 60, "øl"]


class Scripted:
    """Writes what `respond` says, each word with the probability 0.5. It has no ø."""

    max_length = 60

    def __init__(self, respond):
        self.respond, self.sources = respond, []

    def size(self, text):
        return None if "ø" in text else len(text) + 1

    def generate(self, sources, beams):
        self.sources += sources
        texts = [[text.split() for text in self.respond(source)] for source in sources]
        return [[Hypothesis(w, [math.log(0.5)] * len(w)) for w in some] for some in texts]


class ScriptedEngine(NeuralEngine):
    kind, dialects, is_ready = "scripted", (), True

    def __init__(self, respond, max_distance):
        super().__init__([], 2, max_distance)
        self._network = Scripted(respond)

    def _make_network(self, data):
        raise AssertionError


def run(text, respond, max_distance=0.6, **settings):
    engine = ScriptedEngine(respond, max_distance)
    return DialectNormalizer(NLP.vocab, engine, **settings)(NLP(text))


def test_output_is_shared_out_with_its_probabilities():
    doc = run("Ja gåsig till baka .", lambda _: ["jag gå sig tillbaka."])
    assert doc._.normalized == "Jag gå sig tillbaka."
    assert [token._.norm for token in doc] == ["Jag", "gå sig", "till", "baka", "."]
    assert [token._.norm_score for token in doc] == pytest.approx([0.5, 0.25, 0.5, 0.5, 0.5])


@pytest.mark.parametrize(
    "output",
    [
        "jag såg inte",
        "jag såg bilen inte",
        "jag såg huset och inte",
        "jag såg huset i inte",
        "jag såg huset! inte",
        "jag såg hus\ufffdt inte",
    ],
)
def test_invented_and_dropped_words_fall_back(output):
    doc = run("ja såg huset int", lambda _: [output])
    assert (doc._.normalized, doc[2]._.norm_score) == ("jag såg huset inte", 0)
    unguarded = run("ja såg huset int", lambda _: [output], None)._.normalized
    assert unguarded == output.replace("\ufffd", "e")


def test_changes_seen_in_training_pass_the_guard():
    assert not Guard(0.6).allows("å", "och")
    assert Guard(0.6, [["å", "och"]]).allows("å", "och")


def test_an_output_that_never_ends_leaves_the_source():
    doc = run("ja vet", lambda _: [], None)
    assert (doc._.normalized, doc[0]._.norm_score) == ("ja vet", 0)


def test_words_that_the_network_cannot_write_are_not_vouched_for():
    with pytest.warns(UserWarning, match="cannot write"):
        doc = run("øl øl øl", lambda _: ["öl"])
    assert (doc._.normalized, doc[0]._.norm_score) == (doc.text, 0)


def test_a_deleted_window_leaves_one_gap():
    assert run("1 eh 2 eh", lambda _: [""], None)._.normalized == "1 2"


def test_alternatives_come_from_the_other_hypotheses():
    doc = run("ja vet", lambda _: ["jag vet", "jag vett", "xylofon vet"], alternatives=3)
    assert [t._.norm_alternatives for t in doc] == [[("jag", 0.5)], [("vet", 0.5), ("vett", 0.5)]]


@pytest.mark.filterwarnings("ignore:The model cannot write")
@given(
    st.lists(st.sampled_from([*PROTECTED, "ja", "vet", ",", "."]), min_size=1, max_size=12),
    st.text("ab .,_", max_size=30),
)
def test_protected_text_survives_any_output(parts, output):
    result = run(" ".join(parts), lambda _: [output], None)._.normalized
    for part in parts:
        if part in PROTECTED:
            _, found, result = result.partition(part)
            assert found


@given(
    st.lists(st.sampled_from(["huset", "vägen", ",", "12"]), min_size=1),
    st.text("xyz ", max_size=9),
)
def test_the_guard_undoes_any_nonsense(parts, output):
    text = " ".join(parts)
    assert run(text, lambda _: [output])._.normalized == text


def test_long_input_is_neither_cut_nor_given_whole():
    def respond(source):
        assert len(source) <= Scripted.max_length
        return [source.replace("int", "inte")]

    text = "int vet " * 2000 + "a" * 100_000 + " " + "vet,int," * 500
    assert run(text, respond)._.normalized == text.replace("int", "inte")


@given(st.text("ab ,1", max_size=40), st.integers(1, 12), st.sampled_from([None, 1, 3]))
def test_windows_hold_each_word_that_fits_once(text, most_size, most_words):
    segments = segment(text)
    sizes = [None if "1" in each else len(each) for each in segments.texts]
    sentence = Sentence(segments.texts, segments.kinds, segments.spaces)
    spans = list(windows(sentence, sizes, most_size, most_words))
    is_word = [kind == WORD for kind in segments.kinds]
    held = [index for span in spans for index in range(span.start, span.stop) if is_word[index]]
    assert held == [i for i, size in enumerate(sizes) if is_word[i] and size and size <= most_size]
    for span in spans:
        assert sum(sizes[span]) <= most_size
        assert sum(is_word[span]) <= (most_words or most_size)
