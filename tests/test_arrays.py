"""The array tools take shortcuts on large input, which must give what the plain way gives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm.learning.arrays import ranking
from spacy_dialnorm.learning.hashing import HashTable, Strings, hash_strings, once_each
from spacy_dialnorm.learning.lexicon import Lexicon, describe

VALUES = st.sampled_from([0.0, -0.0, 0.5]) | st.floats(0, 1000, width=32)


@given(st.lists(st.lists(VALUES, max_size=9), min_size=1), st.booleans())
def test_ranking_is_a_stable_sort_within_groups(groups, descending):
    values, sizes = np.array(sum(groups, []), np.float32), np.array([*map(len, groups)])
    expected = np.lexsort((-values if descending else values, np.arange(len(sizes)).repeat(sizes)))
    assert ranking(values, sizes, descending).tolist() == expected.tolist()


@pytest.mark.parametrize("count", [5, 100, 5000])
def test_a_table_finds_any_number_of_keys(count):
    rng = np.random.default_rng(0)
    # One bucket is crowded, and the last is used.
    stored = np.unique([*rng.integers(2**32, size=2000), *range(7, 60, 2), 2**32 - 1])
    values = dict(zip(stored.tolist(), range(1, len(stored) + 1)))
    table = HashTable(stored.astype(np.uint32), np.array([*values.values()]))
    keys = rng.choice([*stored, *stored[:40].repeat(20), *(stored - 1)], count).astype(np.uint32)
    assert table.get(keys).tolist() == [values.get(key, 0) for key in keys.tolist()]
    rows = HashTable(table.keys, table.values[:, None] * [1, 2, 3])
    assert rows.get(keys).tolist() == (table.get(keys)[:, None] * [1, 2, 3]).tolist()


@pytest.mark.parametrize("dtype", [np.uint32, np.uint64])
def test_repeated_keys_share_their_work(dtype):
    rng, asked = np.random.default_rng(0), []
    keys = rng.choice(rng.integers(np.iinfo(dtype).max, size=2000, dtype=dtype), 20_000)
    rows = once_each(keys, lambda places: asked.extend(places) or keys[places])
    assert rows.tolist() == keys.tolist()
    assert len(asked) < 4000


@given(st.lists(st.text(max_size=4)))
def test_padded_strings_hash_as_their_concatenation(words):
    strings = Strings(words, "<", ">\n")
    expected = hash_strings([f"<{word}>\n" for word in words])
    assert strings.hashes(strings.starts, strings.ends).tolist() == expected.tolist()


def test_a_word_is_described_alike_alone_and_among_many():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdeå"), rng.integers(1, 9))) for _ in range(1500)]
    lexicons = [Lexicon.from_counts(dict.fromkeys(some, 1)) for some in (words[::2], words[::3])]
    alone = np.hstack([describe([word], lexicons) for word in words[-50:]])
    assert describe(words, lexicons)[:, -50:] == pytest.approx(alone, abs=1e-5)
