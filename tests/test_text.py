import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm.text.projection import divide, offsets, project
from spacy_dialnorm.text.segments import PROTECTED, WORD, segment
from spacy_dialnorm.text.spelling import Alphabet, match_case, search_key


@given(st.text() | st.text("ab .,#@:/[]()\n\t'1_é\u0301😀"))
def test_segments_rebuild_the_text(text):
    segments = segment(text)
    assert "".join(segments.pieces()) == text
    assert segments.starts == offsets(segments.pieces())


@pytest.mark.parametrize(
    "span",
    [
        "https://example.org/a?b=int",
        "www.example.org",
        "example.org/int",
        "int.ja@example.org",
        "@int_ja",
        "#أنا_هون",
        "12:30",
        "z.B.",
        "z. B.",
        "[int vet ja]",
        "{skratt}",
        "(skrattar)",
        "((int vet))",
        "<int>",
        "👩‍👩‍👧",
        "...",
    ],
)
def test_protected_spans_are_single_segments(span):
    segments = segment(f"ja {span} ja")
    assert segments.texts == ["ja", span, "ja"]
    assert segments.kinds == [WORD, PROTECTED, WORD]


def test_marks_inside_words():
    assert segment("hu:s gaht's d'Stadt nu:").texts == ["hu:s", "gaht's", "d'", "Stadt", "nu", ":"]


@pytest.mark.parametrize("label", ["INT:", "*OM1", "Talare 2:"])
def test_speaker_labels_start_lines(label):
    segments = segment(f"ja\n{label} ja")
    assert (segments.texts[2], segments.kinds[2]) == (label, PROTECTED)


@given(st.lists(st.text("ab ", min_size=1), min_size=1, max_size=5), st.text("abc "))
def test_divide_keeps_the_target(parts, target):
    pieces = divide(parts, target)
    assert len(pieces) == len(parts)
    assert "".join(pieces) == target


def test_a_clitic_keeps_its_spelling_in_a_merge():
    assert divide(["و", "ولاد"], "واولاد") == ["و", "اولاد"]


def test_a_new_space_draws_the_cut():
    assert divide(["d'", "stadt"], "die stadt") == ["die ", "stadt"]


@given(st.lists(st.tuples(st.text("ab ", min_size=1), st.text("abc ")), min_size=1), st.data())
def test_projection_keeps_the_output(pairs, data):
    sources, pieces = zip(*pairs)
    text = "".join(sources)
    starts = sorted({0} | data.draw(st.sets(st.integers(0, len(text) - 1))))
    new_pieces, scores = project(text, offsets(sources), pieces, [0.5] * len(pieces), starts)
    assert "".join(new_pieces) == "".join(pieces)
    assert list(scores) == [0.5] * len(starts)


@pytest.mark.parametrize(
    "norm, original, expected",
    [("och", "Å", "Och"), ("inte", "INT", "INTE"), ("bli", "bLi", "bli"), ("iyi", "İi", "İyi")],
)
def test_match_case(norm, original, expected):
    assert match_case(norm, original) == expected


def test_search_key_folds_case_and_alef():
    assert [search_key(word) for word in ("Haus", "أنا", "آخر")] == ["haus", "انا", "اخر"]


def test_alphabet_refuses_other_scripts_and_drops_unknown_marks():
    alphabet = Alphabet().extended(["مرحبا"])
    assert [alphabet.read(word) for word in ("شُكْراً", "hello", "ب2", "ب" * 60)] == [
        "شكرا",
        "",
        "",
        "",
    ]
