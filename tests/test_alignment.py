import random

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_dialnorm import make_example
from spacy_dialnorm.alignment.characters import CharacterAligner, SoundRules
from spacy_dialnorm.alignment.texts import align
from spacy_dialnorm.corpus.aligned import align_entries, count_words
from spacy_dialnorm.corpus.pairs import whole_text

SENTENCES = st.text("abوأ .,#\n", max_size=40)


def with_tokenizer(split):
    nlp = spacy.blank("xx")
    nlp.tokenizer = lambda text: Doc(nlp.vocab, split(text), [False] * len(split(text)))
    return nlp


PIPELINES = [spacy.blank("ar"), with_tokenizer(list), with_tokenizer(lambda text: [text])]


@given(SENTENCES.filter(bool), SENTENCES, st.sampled_from(PIPELINES))
def test_tokens_rebuild_the_target_whatever_the_tokenizer(source, target, nlp):
    reference = make_example(nlp, source, target).reference
    assert reference.text == source
    assert reference._.normalized == target


@pytest.mark.parametrize(
    "source, target, pieces",
    [
        ("فيك تغيرلي مقعدي؟", "فيك تغير لي مقعدي؟", ["فيك ", "تغير لي ", "مقعدي", "؟"]),
        ("تلفونو و عنوانو .", "تلفونه وعنوانه.", ["تلفونه ", "و", "عنوانه", "."]),
        ("ja eh vet int", "jag vet inte", ["jag ", "", "vet ", "inte"]),
        ("dasch guet", "das ist gut", ["das ist ", "gut"]),
    ],
)
def test_splits_merges_and_deletions(source, target, pieces):
    assert align(source, target).pieces == pieces


@given(st.text("abc", max_size=8), st.text("abd ", max_size=8))
def test_character_pieces_rebuild_the_target(source, target):
    pieces = CharacterAligner([("abc", "abd"), ("aab", "ab")]).align(source, target)
    assert len(pieces) == len(source) + 1
    assert "".join(pieces) == target


def test_sound_rules_carry_over_to_new_words():
    rules = SoundRules([(f"w{end}", f"v{end}") for end in ("al", "el", "in", "ok", "ut")])
    assert rules.rewrite("wyrd") == "vyrd"


def test_whole_texts_align_across_lines_and_a_long_gap(toy_pairs):
    rng = random.Random(0)
    source = [pair[0] for pair in toy_pairs]
    target = [pair[1] for pair in toy_pairs]
    source[50] = "whizz bygone fjeld wedge vex."
    skipped = " ".join("".join(rng.choices("bdgeyz", k=6)) for _ in range(300))
    words = " ".join([*target[:200], skipped, *target[200:]]).split()
    lines = [" ".join(words[start : start + 11]) for start in range(0, len(words), 11)]

    sentences = list(align_entries([whole_text(source, lines)]))

    assert " ".join(sentence.target for sentence in sentences).split() == words
    wrong = [index for index, sentence in enumerate(sentences) if sentence.target != target[index]]
    assert set(wrong) <= {49, 50, 51, 199, 200}
    assert set(sentences[50].by_word().scores) == {0.0}
    assert 5 <= count_words(sentences)[1] <= 10


def test_correspondences_are_learned_across_scripts(toy_pairs):
    cyrillic = str.maketrans("klmprstaiou", "клмпрстаиоу")
    target = [pair[1] for pair in toy_pairs[:80]]
    sentences = list(align_entries([whole_text([t.translate(cyrillic) for t in target], target)]))
    assert [sentence.target for sentence in sentences] == target
    assert count_words(sentences)[1] == 0
