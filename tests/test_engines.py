from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from spacy_dialnorm.engines.base import Output, Sentence
from spacy_dialnorm.engines.edit.labellings import COPY, START, best_spellings
from spacy_dialnorm.engines.edit.network import Characters, build_char_tagger, grow
from spacy_dialnorm.engines.edit.tagger import Tagger
from spacy_dialnorm.engines.forms import decode, source_forms, target_forms
from spacy_dialnorm.learning.hashing import HashTable, Strings, hash_strings
from spacy_dialnorm.learning.lexicon import Lexicon
from spacy_dialnorm.text.segments import PROTECTED, PUNCTUATION, WORD

WORDS = st.text("abc", min_size=1, max_size=6)


@given(st.lists(st.tuples(WORDS, WORDS, st.booleans(), st.booleans()), min_size=1))
def test_forms_carry_norms_and_merges(items):
    words, norms, spaces, kinds = [], [], [], []
    for word, norm, space, comma in items:
        words += [word, ","][: 1 + comma]
        norms += [norm, ","][: 1 + comma]
        kinds += [WORD, PUNCTUATION][: 1 + comma]
        spaces += [space, not space][: 1 + comma]
    spaces[-1] = True
    sentence = Sentence(words, kinds, [True] * len(words))
    gold = Output(norms, spaces, [1.0] * len(words))
    targets = target_forms(sentence, gold)
    assert decode(sentence, source_forms(sentence), targets, gold.scores) == gold


def test_nothing_is_merged_with_a_protected_span():
    sentence = Sentence(["و", "#tag"], [WORD, PROTECTED], [True, False])
    forms = source_forms(sentence)
    assert decode(sentence, forms, ["و\x01", forms[1]], [1.0, 1.0]).spaces == [True, False]


def test_a_deletion_leaves_one_gap():
    sentence = Sentence(["a", "eh", "b", "eh", "."], [WORD] * 4 + [PUNCTUATION], [1, 1, 1, 0, 0])
    forms = source_forms(sentence)
    output = decode(sentence, forms, ["a", "", "b", "", forms[4]], [1.0] * 5)
    assert "".join(n + " " * s for n, s in zip(output.norms, output.spaces)) == "a b."


@given(WORDS, st.text("abd ", max_size=5))
def test_edit_labels_spell_the_target(word, target):
    tagger = Tagger(build_char_tagger(8, [1]), 1)
    tagger.initialize([(word, target)])
    labels = [tagger.labels[index] for index in tagger.encode(word, target)]
    assert "".join(map(lambda x, c: x.replace(COPY, c), labels, ["", *word])) == target  # noqa: C417


@given(st.lists(st.text("ab", min_size=1, max_size=2), min_size=1, max_size=3), st.integers(0, 99))
def test_best_spellings_agree_with_trying_every_labelling(words, seed):
    labels = [COPY, "", "x", COPY + " y"]
    rows = sum(len(word) + 1 for word in words)
    probabilities = np.random.default_rng(seed).dirichlet([20] * 4, rows).astype("f")
    remaining = iter(probabilities.tolist())
    best = best_spellings(Strings(words, START), Strings(labels), np.log(probabilities), 200, 7.5)
    for index, word in enumerate(words):
        found = dict(zip(*best.select(best.owners == index)[1:]))
        letters, expected = ["", *word], Counter()
        for labelling in product(*(zip(labels, next(remaining)) for _ in letters)):
            pieces = [label.replace(COPY, c) for (label, _), c in zip(labelling, letters)]
            expected["".join(pieces)] += prod(chance for _, chance in labelling)
        assert found == pytest.approx(expected, rel=1e-3)


def test_network_gradients_match_finite_differences():
    np.random.seed(0)
    network = build_char_tagger(8, [1, 2])
    grow(network, 6, 3)
    before = np.array([0, 1, 2, 3, 0, 1, 2])
    X = Characters(
        np.array([[i % 3, 3 + i % 2] for i in range(7)]), before, np.roll(before[::-1], 4)
    )
    weights = np.random.normal(size=(7, 3)).astype("f")
    network.begin_update(X)[1](weights)
    for name in network.param_names:
        param = network.get_param(name)
        direction = np.random.normal(size=param.shape).astype("f") * 1e-3
        losses = []
        for sign in (1, -1):
            network.set_param(name, param + sign * direction)
            losses.append((network.predict(X) * weights).sum())
        network.set_param(name, param)
        expected = (network.get_grad(name) * direction).sum()
        np.testing.assert_allclose((losses[0] - losses[1]) / 2, expected, rtol=0.05, atol=2e-5)


@given(st.text(max_size=20), st.text(max_size=20), st.text(max_size=20))
def test_a_substring_hashes_alike_anywhere(before, text, after):
    start = np.array([len(before)])
    assert Strings([before + text + after]).hashes(start, start + len(text)) == hash_strings([text])


@given(st.lists(st.integers(0, 2**32 - 1)), st.lists(st.integers(0, 2**32 - 1)))
def test_hash_tables_count_add_and_save(first, second):
    tables = [HashTable.count(np.array(keys, np.uint32)) for keys in (first, second)]
    table = HashTable.from_data((tables[0] + tables[1]).to_data())
    queries = [*first, *second, 0, 7]
    expected = [(first + second).count(key) for key in queries]
    assert table.get(np.array(queries, np.uint32)).tolist() == expected
    # Many keys are searched in another way.
    assert table.get(np.array(queries * 150, np.uint32)).tolist() == expected * 150
    assert (table - tables[1]).get(np.array(queries, np.uint32)).tolist() == [
        first.count(key) for key in queries
    ]


@given(st.text("abc", min_size=1, max_size=5), st.sets(st.text("abc", min_size=1, max_size=5)))
def test_near_words_are_those_one_edit_away(word, listed):
    lexicon = Lexicon.from_counts(dict.fromkeys(listed, 1))
    owners, near, _ = lexicon.near(["cab", word], "abc", 1)
    found = {each for owner, each in zip(owners, near) if owner == 1} - {word}
    # A letter missing at the very end is the tagger's business.
    expected = {w for w in listed if OSA.distance(w, word) == 1}
    assert expected - {word + letter for letter in "abc"} <= found <= expected


def test_lexicon_ranks_words_by_frequency_in_any_case():
    frequent, rare, unknown = Lexicon.from_counts({"Haus": 1000, "maus": 1}).zipf(
        ["haus", "Maus", "x"]
    )
    assert frequent > rare > unknown == 0
