import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm.text.projection import divide, offsets, project
from spacy_dialnorm.text.runs import Run
from spacy_dialnorm.text.segments import APOSTROPHES, PROTECTED, WORD, segment, sentence_starts
from spacy_dialnorm.text.sentences import Output, Sentence
from spacy_dialnorm.text.spelling import Alphabet, match_case, search_key


@given(st.text() | st.text("ab .,#@:/[]()\n\t'1_é\u0301😀"))
def test_segments_rebuild_the_text(text):
    segments = segment(text)
    assert "".join(segments.pieces()) == text
    assert segments.starts == offsets(segments.pieces())


PARTS = "Anna D d ja og z. Dr. كيف هههه PM 12:30 - : , . .. ! [ ] d' ʼs @x é \u0301 😀".split()


@given(st.lists(st.sampled_from([*PARTS, *" " * 12, "\n", "\t"]), max_size=12).map("".join))
def test_the_shortcut_for_plain_text_changes_no_segment(text):
    with patch("spacy_dialnorm.text.segments._PLAIN_TEXT", re.compile("(?!)")):
        expected = segment(text)
    assert segment(text) == expected


@given(st.lists(st.text("aåAÅİbʼب\u0640\u0301 ", min_size=1, max_size=5).filter(str.strip)))
def test_words_are_read_together_as_they_are_alone(words):
    alphabet, words = Alphabet("aåbب", ["LATIN", "ARABIC"]), " ".join(words).split()
    assert alphabet.read_all(words) == " ".join(filter(None, map(alphabet.read, words)))


@given(st.lists(st.text("ab .", min_size=1).map(segment)))
def test_a_run_gives_its_sentences_and_their_output_back(texts):
    sentences = [Sentence(s.texts, s.kinds, s.spaces, "x", typed=s.texts) for s in texts]
    outputs = [Output(s.texts, s.spaces, s.starts, {0: [("a", 1)]}) for s in texts]
    run = Run(sentences)
    assert run.sentences() == sentences
    assert run.split(run.join(outputs)) == outputs
    assert run.lengths().sum() == len(run.whole.words) == len(run.join(outputs).norms)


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
        "S-Bahn",
        "t-banen",
        "tv-serie",
        "3:e",
        "YLE:s",
        "tv:n",
        "80-talls",
        "D",
        "هههههه",
        "﴿إِنَّ مَعَ ٱلْعُسْرِ يُسْرًا﴾",
    ],
)
def test_protected_spans_are_single_segments(span):
    segments = segment(f"ja {span} ja")
    assert segments.texts == ["ja", span, "ja"]
    assert segments.kinds == [WORD, PROTECTED, WORD]


def test_marks_inside_words():
    assert segment("hu:s gaht's d'Stadt nu:").texts == ["hu:s", "gaht's", "d'", "Stadt", "nu", ":"]


@pytest.mark.parametrize("label", ["INT:", "*OM1", "Talare 2:", "Anna Berg:", "Dr. Urs von Arx:"])
@pytest.mark.parametrize(
    "start", ["", "  ", "\t", "00:01:23 ", "04.01.27, 14:03 - ", "[4/1/27, 2:03:11 PM] "]
)
@pytest.mark.parametrize("gap", [" ", "\t"])
def test_speaker_labels_start_lines(start, label, gap):
    assert words_in(f"ja\n{start}{label}{gap}nej") == ["ja", "nej"]


def words_in(text, dialect_words=()):
    segments = segment(text, dialect_words)
    return [word for word, kind in zip(segments.texts, segments.kinds) if kind == WORD]


@pytest.mark.parametrize(
    "text, words",
    [
        ("Anna Berg\tja vet int", "ja vet int"),
        ("04.01.27, 14:03 - mamma mobil: ja vet", "ja vet"),
        ("Er hät gseit: nei", "Er hät gseit nei"),
        ("de Dr. Meier und A. Berg", "de Meier und Berg"),
        ("läst s. 12 så e d. Sen", "läst så e d Sen"),
        ("Lehrer*inne und Schüler:innen", "Lehrer und Schüler"),
        ("d’ Sunne, 's isch, gaht´s, dʼStadt", "d’ Sunne 's isch gaht´s dʼ Stadt"),
        ("wo-n-i het-er", "wo n i het er"),
        ("قال لي إِنَّمَا الْأَعْمَالُ بِالنِّيَّاتِ وراح", "قال لي وراح"),
        ("ٱهْدِنَا ٱلصِّرَٰطَ", ""),
    ],
)
def test_only_words_are_open_to_change(text, words):
    assert words_in(text) == words.split()


def test_a_dialect_word_is_no_speaker():
    assert words_in("Hüt: kei zyt\nUrs: jo", {"hüt"}) == ["Hüt", "kei", "zyt", "jo"]


def test_titles_initials_and_ordinals_end_no_sentence():
    text = "Am 3. Mai chunt de Dr. A. Meier, z.B. uf s. 12 wie gseit. Guet! Ja"
    assert [text[start:][:4] for start in sentence_starts(text)] == ["Am 3", "Guet", "Ja"]


@pytest.mark.parametrize("apostrophe", APOSTROPHES)
def test_every_apostrophe_reads_alike(apostrophe):
    alphabet = Alphabet().extended(["gaht's"])
    assert alphabet.read(f"gaht{apostrophe}s") == "gaht's"


def test_a_stretch_shortens_to_a_listed_word():
    counts = {"قررت": 90, "قرت": 5, "تشتت": 20, "تشتتت": 4, "كتير": 900, "كتيير": 30}
    alphabet = Alphabet().with_words([], counts, [])
    assert [*map(alphabet.plain, ["قررررت", "تشتتت", "كتييير"])] == ["قررت", "تشتتت", "كتير"]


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
    [
        ("och", "Å", "Och"),
        ("inte", "INT", "INTE"),
        ("bli", "bLi", "bli"),
        ("iyi", "İi", "İyi"),
        ("Lehrerinnen", "LehrerInne", "LehrerInnen"),
        ("die Stadt", "dStadt", "die Stadt"),
    ],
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
