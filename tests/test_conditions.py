"""What the edit engine knows of a word beside its letters, and the capitals that it restores."""

from itertools import product

import pytest

from spacy_dialnorm.engines.base import Sentence
from spacy_dialnorm.engines.edit import conditions
from spacy_dialnorm.engines.edit.capitals import Capitals
from spacy_dialnorm.engines.edit.conditions import AFTER_NAME, ATTACHED, CAPITAL, INITIAL, NAME
from spacy_dialnorm.engines.spans import unchanged
from spacy_dialnorm.text.runs import Run
from spacy_dialnorm.text.segments import segment

from .test_edit_training import edit_pipeline, train


def sentence(text):
    segments = segment(text)
    words = [word.lower() for word in segments.texts]
    return Sentence(words, segments.kinds, segments.spaces, typed=segments.texts)


@pytest.mark.parametrize(
    "text, shapes",
    [
        ("Hoi Frau Hänni", [INITIAL, CAPITAL | NAME, CAPITAL | AFTER_NAME]),
        ("de FCZ gwünnt", [0, CAPITAL | conditions.CAPITALS, 0]),
        ("DAS ISCH GUET", [0, 0, 0]),
        ("het-er LehrerInne", [ATTACHED, 0, ATTACHED, CAPITAL]),
        ("وين سعود", [0, CAPITAL | NAME]),
    ],
)
def test_shapes_do_not_depend_on_other_sentences(text, shapes):
    read = conditions.ShapeReader(["frau", "سعود"])
    for texts in ([text], ["d Frau", text], ["80", text, "-"]):
        run = Run(map(sentence, texts))
        assert read(run)[[*run.spans][texts.index(text)]].tolist() == shapes


@pytest.mark.parametrize(
    "text, expected",
    [
        ("die rechnung ist hoch", "die Rechnung ist hoch"),
        ("die stromrechnung", "die Stromrechnung"),
        ("wir essen das essen", "wir essen das Essen"),
    ],
)
def test_nouns_get_their_capitals(text, expected):
    words = dict.fromkeys(["Rechnung", "Essen", "essen", "hoch"], 1)
    learned = Capitals.learn(words, [sentence("das Essen , wir essen")] * 2)
    run = Run(map(sentence, ["das Essen", text]))
    output = unchanged(run.whole)
    Capitals.from_data(learned.to_data()).restore(run, output)
    assert " ".join(run.split(output)[1].norms) == expected


def test_a_word_goes_by_the_domain_of_its_sentence():
    # Only the farthest word of a sentence tells its domain.
    middle = "mu mu mu mu mu mu"
    pairs = [
        (f"{cue} {middle} va {end}", f"{cue} {middle} {norm} {end}", f"hill@{domain}")
        for cue, norm, domain in [("haha", "vad", "written"), ("ehm", "var", "speech")]
        for end in map("".join, product("bdfgklmnpr", "aeiou", "bdfgklmn"))
    ]
    nlp = train(edit_pipeline(), pairs, 25)
    docs = list(nlp.pipe(f"{cue} {middle} va bab" for cue in ("haha", "ehm")))
    assert [doc[-2]._.norm for doc in docs] == ["vad", "var"]
    assert [doc._.dialect for doc in docs] == ["hill", "hill"]
