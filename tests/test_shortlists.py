"""The edit engine's shortcuts, each against the plain way."""

import random

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm import make_example
from spacy_dialnorm.core import storage
from spacy_dialnorm.core.normalizer import Normalizer
from spacy_dialnorm.engines.edit import cache
from spacy_dialnorm.engines.edit.ready_made import ReadyMade, pack
from spacy_dialnorm.engines.edit.recall import recall
from spacy_dialnorm.engines.edit.shortlists import Survivors
from spacy_dialnorm.engines.edit.spellings import distinct
from spacy_dialnorm.engines.memory import DOMAIN_SHIFT, CountTable
from spacy_dialnorm.learning.arrays import objects

WORDS = st.text("ab", max_size=2)
VARIETIES = st.sampled_from([d | domain << DOMAIN_SHIFT for d in range(3) for domain in range(3)])
BY_VARIETY = st.dictionaries(VARIETIES, st.integers(1, 9), min_size=1)
COUNTS = st.dictionaries(WORDS, st.dictionaries(WORDS, BY_VARIETY, min_size=1))


def as_lists(found):
    rows = iter(zip(found.spellings, found.priors.tolist()))
    return [[next(rows) for _ in range(size)] for size in found.sizes]


@given(st.lists(st.tuples(st.integers(0, 3), WORDS)))
def test_distinct_pairs_keep_their_order_within_an_owner(pairs):
    firsts, places = distinct(np.array([n for n, _ in pairs], int), [word for _, word in pairs])
    expected = sorted(dict.fromkeys(pairs), key=lambda pair: pair[0])
    assert firsts.tolist() == [*map(pairs.index, expected)]
    assert places.tolist() == [*map(expected.index, pairs)]


@given(COUNTS, WORDS, VARIETIES)
def test_a_count_table_has_the_counts(counts, form, variety):
    table = CountTable(counts)
    assert table.to_counts() == counts
    found = recall(table, ["x", form], np.array([0, variety]))
    dialect, domain = variety % 2**DOMAIN_SHIFT, variety >> DOMAIN_SHIFT
    expected = {
        target: [
            sum(by.values()),
            sum(n for v, n in by.items() if dialect and v % 2**DOMAIN_SHIFT == dialect),
            sum(n for v, n in by.items() if v),
            sum(n for v, n in by.items() if v >> DOMAIN_SHIFT == domain),
            by.get(variety, 0),
        ]
        for target, by in counts.get(form, {}).items()
    }
    assert dict(zip(found.texts, found.values.tolist())) == expected
    assert set(found.owners) <= {1}


def test_of_many_targets_those_of_the_domain_and_the_commonest_are_recalled():
    own, other = (domain << DOMAIN_SHIFT for domain in (1, 2))
    targets = {f"t{n}": {other: n} for n in range(1, 20)} | {"rare": {own: 1}}
    found = recall(CountTable({"a": targets}), ["a"], np.array([own]))
    assert set(found.texts) == {"rare", *(f"t{n}" for n in range(9, 20))}


@given(
    st.dictionaries(st.tuples(WORDS, VARIETIES), st.lists(WORDS, min_size=1), min_size=1),
    st.lists(st.tuples(WORDS, VARIETIES), min_size=1),
)
def test_packed_shortlists_are_found_again(lists, asked):
    forms, conditions = zip(*lists)
    spellings = objects([text for some in lists.values() for text in some])
    priors = np.arange(len(spellings), dtype=np.float32) / 256
    sizes, support = np.array([*map(len, lists.values())]), np.ones((len(lists), 2), np.float32)
    made = Survivors(
        objects(forms), np.array(conditions), spellings, priors, priors, sizes, support
    )
    ready = ReadyMade(storage.unpack(storage.pack(pack(made, "")), "").data)
    forms, conditions = zip(*asked)
    is_found, found = ready.find(objects(forms), np.array(conditions))
    expected = dict(zip(lists, as_lists(made)))
    assert is_found.tolist() == [query in lists for query in asked]
    assert as_lists(found) == [expected[query] for query in asked if query in lists]


@pytest.mark.parametrize("lang", storage.bundled_languages())
def test_the_bundled_shortlists_are_those_that_the_model_makes(lang):
    """If this fails, run `python -m scripts.shortlists`."""
    (model := Normalizer(lang)).require_weights()
    data = storage.read_shortlists(model.engine.fingerprint()).data
    rng = random.Random(0)
    forms = objects(rng.sample(data["forms"].split("\n"), 3000))
    conditions = np.array(rng.choices(data["conditions"], k=len(forms)))
    ready = ReadyMade(data).find(forms, conditions)[1]
    parts = cache.ShortlistCache(model.engine._state).make(ready.forms, ready.conditions)
    pairs = list(zip(as_lists(ready), as_lists(Survivors.concatenate(parts))))
    # On another processor, a candidate at a threshold may fall on its other side.
    alike = sum(dict(one) == pytest.approx(dict(other), abs=0.002) for one, other in pairs)
    assert alike > 0.99 * len(pairs) > 500


def test_a_saved_copy_has_the_bundled_shortlists_until_it_is_trained(tmp_path):
    nlp = spacy.blank("nb")
    nlp.add_pipe("dialect_normalizer")
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    engine, text = nlp.get_pipe("dialect_normalizer").engine, "æ veit ikkje ka du meine"
    assert nlp(text)._.normalized.startswith("jeg vet ikke")
    assert engine._cache._ready_made
    nlp.update([make_example(nlp, text, "jeg vet ikke hva du mener", "north")])
    nlp(text)
    assert not engine._cache._ready_made


def test_a_full_cache_starts_anew_with_the_same_results(monkeypatch):
    texts = ["æ veit ikkje ka du meine", "ka gjør dokker i kveld", "eg e heilt utslitt"] * 2
    model = Normalizer("nb")
    expected = [result.normalized for result in model(texts)]
    monkeypatch.setattr(cache, "_MOST_SHORTLISTS", 8)
    assert [model([text])[0].normalized for text in texts] == expected
    assert model.engine._cache._shortlists.count < 17
