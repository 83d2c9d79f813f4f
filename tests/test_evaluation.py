"""Measures beyond MaxMatch, the significance test, and the analysis of errors."""

import json
import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.evaluation.measures import score_dialects, score_norms
from spacy_dialnorm.evaluation.mistakes import Kind, Outcome, find_outcomes
from spacy_dialnorm.evaluation.results import Evaluation

WORDS = st.sampled_from(["a", "ab", "b", "c", "abcd", "wxyz", ".", "b,"])
SENTENCES = st.lists(WORDS, min_size=1, max_size=7).map(" ".join)
OUTPUTS = st.lists(WORDS, max_size=7).map(" ".join)


def aligned(sources, targets, dialect=None):
    return [Aligned.from_pair(source, target, dialect) for source, target in zip(sources, targets)]


def evaluation(sources, targets, outputs, *others):
    references = [aligned(sources, other) for other in others]
    return Evaluation(aligned(sources, targets, "A"), aligned(sources, outputs), None, references)


def distance(one, other):
    row = list(range(len(other) + 1))
    for i, old in enumerate(one, 1):
        above, row = row, [i]
        for j, new in enumerate(other):
            row.append(min(above[j] + (old != new), above[j + 1] + 1, row[j] + 1))
    return row[-1]


@given(st.lists(st.tuples(SENTENCES, SENTENCES, OUTPUTS), min_size=1, max_size=3))
def test_error_rates_are_edit_distances(rows):
    sources, targets, outputs = zip(*rows)
    scores = score_norms(aligned(sources, targets), aligned(sources, outputs))
    for key, units in (("norm_cer", list), ("norm_wer", str.split)):
        edits = sum(map(distance, map(units, targets), map(units, outputs)))
        assert scores[key] == pytest.approx(edits / sum(len(units(t)) for t in targets))


@pytest.mark.parametrize(
    "output, reduction",
    [
        ("inte vet jag nu", 1),
        ("inte vet ja nu", 0.5),
        ("int vet ja nu", 0),
        ("int vet ja no", -0.5),
    ],
)
def test_error_reduction_rate(output, reduction):
    scores = evaluation(["int vet ja nu"], ["inte vet jag nu"], [output]).scores()
    assert scores["norm_err"] == reduction


def test_error_reduction_is_undefined_with_nothing_to_change():
    same = evaluation(["a b"], ["a b"], ["a c"])
    assert same.scores()["norm_err"] is None
    assert same.p_values(same)["norm_err"] is None


def test_chrf_by_hand():
    # Orders 1 and 2 have precision 1, and recall 2/3 and 1/2.
    recall = (2 / 3 + 1 / 2) / 2
    scores = evaluation(["ab"], ["abc"], ["ab"]).scores()
    assert scores["norm_chrf"] == pytest.approx(5 * recall / (4 + recall))
    assert scores["norm_per_type"]["A"]["chrf"] == scores["norm_chrf"]


def test_any_reference_is_right():
    sources, outputs = ["int na", "dåm e"], ["inte nåt", "de är"]
    first, second = ["inte något", "de är"], ["inte nåt", "dom är"]
    assert evaluation(sources, first, outputs).scores()["norm_wer"] == 1 / 4
    both = evaluation(sources, first, outputs, second)
    scores = both.scores()
    assert [scores[f"norm_{key}"] for key in ("f0_5", "acc", "err", "chrf")] == [1] * 4
    assert [scores["norm_wer"], scores["norm_cer"], both.commonest_errors()] == [0, 0, []]


def test_p_values_are_those_of_scoring_every_swap(toy_pairs):
    rng = random.Random(1)
    sources, targets, _ = zip(*toy_pairs[:7])

    def system(skill):
        return aligned(
            sources,
            [
                " ".join(
                    new if rng.random() < skill else rng.choice([old, new + "x"])
                    for old, new in zip(source.split(), target.split())
                )
                for source, target in zip(sources, targets)
            ],
        )

    gold, one, other = aligned(sources, targets), system(0.85), system(0.5)
    scores = [score_norms(gold, mixed) for mixed in product(*zip(one, other))]
    found = Evaluation(gold, one).p_values(Evaluation(gold, other))
    for key in ("norm_f0_5", "norm_wer", "norm_cer", "norm_acc"):
        gaps = [abs(a[key] - b[key]) for a, b in zip(scores, reversed(scores))]
        exact = sum(gap >= gaps[0] - 1e-12 for gap in gaps) / len(gaps)
        assert 0.02 < exact < 0.9
        assert found[key] == pytest.approx(exact, abs=0.015)
    assert found == Evaluation(gold, one).p_values(Evaluation(gold, other))


def test_a_system_does_not_differ_from_itself():
    one = evaluation(["int ja"], ["inte jag"], ["inte ja"])
    assert set(one.p_values(one).values()) == {1}


@pytest.mark.parametrize(
    "source, reference, output, kind",
    [
        ("int", "inte", "inte", None),
        ("int", "inte", "int", Kind.missed),
        ("int .", "inte.", "int.", Kind.missed),
        ("eh", "", "eh", Kind.missed),
        ("far", "far till", "far", Kind.missed),
        ("int", "inte", "intet", Kind.wrong),
        ("å", "och", "att", Kind.wrong),
        ("vet", "vet", "vett", Kind.needless),
        ("vet", "vet", "vet du", Kind.invented),
        ("kåmma", "komma", "fiskar", Kind.invented),
        ("int", "inte", "", Kind.dropped),
        ("imårgon", "i morgon", "imorgon", Kind.spacing),
        ("تغيرلي", "تغير لي", "تغيرلي", Kind.spacing),
        ("و عنوانو", "وعنوانه", "و عنوانه", Kind.spacing),
        ("hemma", "hemma", "hem ma", Kind.spacing),
        ("هون .", "هون.", "هون .", Kind.punctuation),
        ("ja,", "jag,", "jag", Kind.punctuation),
        ("ja", "jag", "jag !", Kind.punctuation),
    ],
)
def test_kinds_of_error(source, reference, output, kind):
    assert Outcome(source, reference, output).kind == kind


@given(SENTENCES, SENTENCES, OUTPUTS)
def test_every_difference_is_an_error_of_one_kind(source, target, output):
    outcomes = list(find_outcomes(*aligned([source] * 2, [output, target])))
    assert " ".join(each.source for each in outcomes) == source
    assert " ".join(each.reference for each in outcomes).split() == target.split()
    assert " ".join(each.output for each in outcomes).split() == output.split()
    kinds = evaluation([source], [target], [output]).error_kinds()
    assert sum(kinds.values()) == sum(each.output != each.reference for each in outcomes)
    assert output == target or any(kinds.values())


def test_commonest_errors_and_character_edits():
    found = evaluation(["kåmma int", "int åm"], ["komma inte", "inte om"], ["komma int", "int åm"])
    assert found.commonest_errors(1) == [
        {"source": "int", "reference": "inte", "output": "int"}
        | {"kind": "missed edit", "count": 2, "sentence": "kåmma int"}
    ]
    assert found.character_edits() == {
        "A": [
            {"from": "å", "to": "o", "count": 2, "made": 1},
            {"from": "", "to": "e", "count": 2, "made": 0},
        ]
    }


def test_command_compares_and_analyses(dialnorm, toy_corpus, toy_pairs, tmp_path):
    sources, targets, _ = zip(*toy_pairs)
    files = {"half": [*targets[:200], *sources[200:]], "none": sources, "late": ["", *targets[1:]]}
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n\n")
    common = "evaluate", toy_corpus, "-o", tmp_path / "scores.json", "-p"

    def scores():
        return json.loads((tmp_path / "scores.json").read_text())

    printed = dialnorm(*common, tmp_path / "half", "--against", tmp_path / "none", "--errors")
    rows = [" ".join(line.split()) for line in printed.splitlines()]
    assert scores()["against"]["norm_err"] == 0
    assert scores()["p_values"]["norm_wer"] == 1 / 10_001
    assert any(row.startswith("p-value") and "0.0001" in row for row in rows)
    assert f"missed edit {scores()['error_kinds']['missed edit']} 100.00" in rows
    assert any(row.startswith("coast a ∅") for row in rows)

    dialnorm(*common, tmp_path / "half", "--reference", tmp_path / "none")
    assert scores()["norm_wer"] == 0
    dialnorm(*common, tmp_path / "late")
    assert scores()["error_kinds"]["dropped word"] == len(targets[0].split())


def test_published_systems_differ_where_their_figures_do(dialnorm, corpora, tmp_path):
    peers, output = corpora / "madar-coda-peers", tmp_path / "scores.json"
    if not peers.exists():
        pytest.skip("needs the outputs of the published systems")
    systems = "-p", peers / "dev.arat5.txt", "--against", peers / "dev.sweet.txt"
    dialnorm("evaluate", corpora / "madar-coda/dev.m2", *systems, "-o", output)
    p_values = json.loads(output.read_text("utf-8"))["p_values"]
    # F0.5 is 85.80 against 85.99, and WER 5.66 against 6.67.
    assert p_values["norm_f0_5"] > 0.5
    assert p_values["norm_wer"] < 0.01


def test_labels_count_by_what_they_mean():
    pairs = [("nyland", "Nyland"), ("O\u0308sterbotten", "Österbotten"), ("msa", "standard")]
    pairs += [("foreign", None), ("åland", "Nyland")]
    assert score_dialects(pairs)["dialect_acc"] == 4 / 5
    gold, predicted = ([Aligned.from_pair("a", "a", d) for d in side] for side in zip(*pairs))
    confusion = Evaluation(gold, predicted).confusion()
    assert (confusion["nyland"], confusion["åland"]) == ({"nyland": 1}, {"nyland": 1})
