"""The bundled models on real messages: what must change, and above all what must not."""

import re

import pytest

import spacy_dialnorm

from .conftest import ROOT

CASES = [
    line.split("\t")
    for line in (ROOT / "tests/data/messages.tsv").read_text("utf-8").splitlines()[1:]
]


@pytest.mark.parametrize("kind, lang, text, pattern", CASES)
def test_a_message_comes_out_as_its_writer_meant_it(bundled, kind, lang, text, pattern):
    normalized = bundled(lang)(text)._.normalized
    assert re.search(pattern, normalized), normalized
    assert spacy_dialnorm.normalize(text, lang) == normalized


def test_a_standard_looking_sentence_gets_only_its_stray_words_changed(bundled):
    nlp = bundled("ar")
    text = "أتمنى أن تكون هذه السنه أفضل"
    doc = nlp(text)
    assert (doc._.dialect, doc._.normalized) == ("MSA", text.replace("السنه", "السنة"))
    given = nlp.make_doc(text)
    given._.dialect = "MSA"
    assert nlp(given)._.normalized == text
