import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm import DialnormError, make_example
from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.evaluation.maxmatch import Edit, count_edits
from spacy_dialnorm.evaluation.measures import score_dialects, score_norms


@pytest.mark.parametrize(
    "hypothesis, gold, expected",
    [
        ("a b c d e", [Edit(0, 1, ("x",))], (0, 0)),
        ("x b c d e", [Edit(0, 1, ("y", "x"))], (1, 1)),
        ("x y c d e", [Edit(0, 1, ("x",))], (1, 2)),
        ("x b y d e", [Edit(0, 3, ("x b y",))], (1, 1)),
        ("x b c y e", [], (0, 1)),
        ("x b c d y", [], (0, 2)),
        ("a c d e z", [Edit(1, 2, ("",)), Edit(5, 5, ("z",))], (2, 2)),
    ],
)
def test_maxmatch(hypothesis, gold, expected):
    assert count_edits(list("abcde"), hypothesis.split(), gold) == expected


SENTENCES = st.lists(st.sampled_from(["a", "ab", "b", "c"]), min_size=1, max_size=7).map(" ".join)


@given(SENTENCES, SENTENCES)
def test_the_gold_has_no_errors(source, target):
    gold = [Aligned.from_pair(source, target)]
    scores = score_norms(gold, gold)
    assert (scores["norm_wer"], scores["norm_acc"]) == (0, 1)


def test_scores_by_hand():
    gold = [
        Aligned.from_pair("Int vet ja.", "Inte vet jag.", "A"),
        Aligned.from_pair("e", "är", "B"),
    ]
    predicted = [Aligned.from_pair("Int vet ja.", "Inte vet jag"), Aligned.from_pair("e", "e")]
    scores = score_norms(gold, predicted)
    expected = {"p": 1 / 2, "r": 1 / 3, "f1": 0.4, "wer": 2 / 4, "wer_folded": 1 / 4, "acc": 2 / 4}
    assert {key: scores[f"norm_{key}"] for key in expected} == pytest.approx(expected)
    assert scores["norm_per_type"]["B"]["wer"] == 1


def test_dialect_accuracy():
    scores = score_dialects([("A", "A"), ("A", None), ("B", "B"), (None, "A")])
    assert scores["dialect_acc"] == 2 / 3
    assert scores["dialect_acc_per_type"] == {"A": {"acc": 0.5}, "B": {"acc": 1.0}}


def test_registered_scorer_takes_an_m2_file(tmp_path):
    path = tmp_path / "gold.m2"
    path.write_text("S فيك تغيرلي مقعدي؟\nA 0 1|||R|||x|||REQUIRED|||-NONE-|||0\n", "utf-8")
    for scorer, expected in (({}, 1), ({"m2": str(path)}, 0)):
        nlp = spacy.blank("ar")
        nlp.add_pipe("dialect_normalizer", config={"scorer": scorer})
        scores = nlp.evaluate([make_example(nlp, "فيك تغيرلي مقعدي؟", "فيك تغير لي مقعدي؟", "BEI")])
        assert (scores["norm_f0_5"], scores["dialect_acc"]) == (expected, 1)


def test_predictions_must_have_a_line_for_each_sentence(dialnorm, toy_corpus, tmp_path):
    (tmp_path / "out.txt").write_text("one line\n")
    with pytest.raises(DialnormError, match="1 lines for 400 gold sentences"):
        dialnorm("evaluate", toy_corpus, "--predictions", tmp_path / "out.txt")


@pytest.mark.parametrize(
    "system, figures",
    [
        ("arat5", ["87.58", "79.34", "85.80", "5.66"]),
        ("sweet", ["89.09", "75.48", "85.99", "6.67"]),
        ("ensemble", ["91.71", "77.38", "88.43", "5.97"]),
    ],
)
def test_published_figures(dialnorm, corpora, system, figures):
    predictions = corpora / f"madar-coda-peers/dev.{system}.txt"
    if not predictions.exists():
        pytest.skip("needs the outputs of the published systems")
    output = dialnorm("evaluate", corpora / "madar-coda/dev.m2", "--predictions", predictions)
    _, p, r, _, f, wer, *_ = output.splitlines()[1].split()
    assert [p, r, f, wer] == figures


def test_arabic_model_meets_its_targets(dialnorm, corpora, tmp_path):
    folder, output = corpora / "madar-coda", tmp_path / "scores.json"
    dialnorm("evaluate", folder / "dev.tsv", "--m2", folder / "dev.m2", "-l", "ar", "-o", output)
    scores = json.loads(output.read_text("utf-8"))
    assert scores["norm_f0_5"] >= 0.875
    assert scores["norm_wer"] <= 0.06
    assert scores["dialect_acc"] >= 0.88


def test_swiss_german_model_meets_its_target(dialnorm, corpora, tmp_path):
    gold, output = corpora / "archimob/dev.norm", tmp_path / "scores.json"
    if not gold.exists():
        pytest.skip("needs ArchiMob")
    dialnorm("evaluate", gold, "--lang", "de", "--output", output)
    assert json.loads(output.read_text("utf-8"))["norm_wer_folded"] <= 0.11
