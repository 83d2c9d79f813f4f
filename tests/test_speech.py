"""`dialnorm evaluate --normalize-both`."""

import json

import pytest

from spacy_dialnorm import DialnormError

REFERENCES = ["أنا مش عايز أروح النهارده", "فيك تغيرلي مقعدي"]
VARIANTS = ["انا مش عايز اروح النهار ده", "فيك تغير لي مقعدي"]


@pytest.fixture
def score(dialnorm, tmp_path):
    def run(references, hypotheses, *options, lang="ar", name="reference.txt"):
        gold, found, output = (tmp_path / each for each in (name, "found.txt", "scores.json"))
        for path, lines in ((gold, references), (found, hypotheses)):
            path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        both = "--normalize-both", "-l", lang
        dialnorm("evaluate", gold, "-p", found, *both, "-o", output, *options)
        return json.loads(output.read_text("utf-8"))

    return run


def rates(scores):
    return scores["before"]["wer"], scores["after"]["wer"]


def test_variants_do_not_count(score):
    scores = score(REFERENCES, VARIANTS)
    assert rates(scores) == (6 / 8, 0)
    assert scores["before"]["cer"] > scores["after"]["cer"] == 0


def test_identical_lines_score_nothing(score):
    lines = [*REFERENCES, "", "Good morning", "ذهب الطالب إلى الجامعة. شو بدك هلأ؟"]
    assert rates(score(lines, lines)) == (0, 0)


def test_real_errors_count(score):
    # One wrong word and one missing, an empty hypothesis of four words, and a word in silence.
    scores = score([*REFERENCES, ""], ["انا عايز اشرب النهار ده", "", "شكرا"])
    assert scores["after"]["wer"] == (2 + 4 + 1) / 10


def test_a_standard_reference_still_has_its_hypothesis_normalized(score):
    scores = score(["jag vet inte om de är hemma"], ["ja vet int åm däm e hemma"], lang="sv")
    assert rates(scores) == (5 / 7, 0)


def test_the_dialect_is_the_references_or_the_users(score):
    assert list(score(REFERENCES[:1], VARIANTS[1:])["after"]["per_type"]) == ["CAI"]
    assert list(score(REFERENCES, VARIANTS, "--dialect", "TUN")["after"]["per_type"]) == ["TUN"]
    with pytest.raises(DialnormError, match="does not know the dialect"):
        score(REFERENCES, VARIANTS, "--dialect", "Paris")


@pytest.mark.parametrize("form", ["utt_{0} {1}", "{0}\t{1}", "{1} (spk-{0})"])
def test_utterances_with_ids_go_by_them(score, form):
    references = [form.format(*each) for each in enumerate([*REFERENCES, "شكرا"])]
    hypotheses = [form.format(*each) for each in enumerate(VARIANTS)][::-1]
    assert score(references, hypotheses)["after"]["wer"] == 1 / 11
    with pytest.raises(DialnormError, match="line 3: the ID"):
        score(references, [*hypotheses, hypotheses[0]])


def test_a_number_that_was_spoken_is_no_id(score):
    assert rates(score(["12 كتاب", "13 كتاب"], ["12 كتاب", "30 كتاب"])) == (1 / 4, 1 / 4)


def test_lines_must_correspond(score):
    assert rates(score([*REFERENCES, "", ""], VARIANTS)) == (6 / 8, 0)
    with pytest.raises(DialnormError, match="1 lines for 2 references"):
        score(REFERENCES, VARIANTS[:1])
    with pytest.raises(DialnormError, match="reference is empty"):
        score([""], ["a"])


def test_references_in_tables(score):
    rows = ["id,text", *(f"{number},{text}" for number, text in enumerate(REFERENCES))]
    assert rates(score(rows, VARIANTS, name="table.csv")) == (6 / 8, 0)
    pairs = ["source,target", *map(",".join, zip(REFERENCES, VARIANTS))]
    assert rates(score(pairs, VARIANTS, name="pairs.csv")) == (0, 0)


def test_two_recognizers_are_compared_after_normalizing(score, tmp_path):
    (tmp_path / "other.txt").write_text("\n".join(REFERENCES * 10), "utf-8")
    scores = score(REFERENCES * 10, VARIANTS * 10, "--against", tmp_path / "other.txt")
    assert (rates(scores["against"]), scores["p_values"]["wer"]) == ((0, 0), 1)


def test_markup_and_equal_ways_to_write_are_no_errors(score):
    references = ["das ist groß [lacht] und 25", "<sil> ((räuspert sich))", "{husten} gut"]
    scores = score(references, ["das ist gross <sil> und ٢٥", "", "gut [noise]"], lang="de")
    assert rates(scores) == (2 / 6, 0)
