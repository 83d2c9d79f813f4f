"""The review file: what it lists, how it is read back, and what a model learns from it."""

import csv
import json

import openpyxl
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm import DialnormError
from spacy_dialnorm.cli.formats import write_table
from spacy_dialnorm.core.texts import Result
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.corpus.review import HEADER, Doubt, Doubts

TEXT = [
    "=1+1 بدي هيدا ل بيتو",
    "",
    '@sami عم بحكي معو،كتير "منيح"; صح',
    "أنا مش عايز أروح النهارده.",
]


def table(path):
    if path.suffix == ".xlsx":
        cells = list(openpyxl.load_workbook(path).active.iter_rows())
        assert all(cell.data_type != "f" for row in cells for cell in row)
        rows = [[cell.value or "" for cell in row] for row in cells]
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))
        assert not any(cell.startswith(("=", "@", "+", "-")) for row in rows for cell in row)
    return [dict(zip(rows[0], row)) for row in rows[1:]]


def save(path, rows):
    cells = [HEADER, *([row.get(name, "") for name in HEADER] for row in rows)]
    if path.suffix == ".xlsx":
        write_table(path, HEADER, cells[1:])
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";" if path.suffix == ".csv" else "\t").writerows(cells)
    return path


def corrected(sentence):
    parts = zip(sentence.source_pieces(), sentence.pieces, sentence.scores)
    old, new = zip(*((old, new) for old, new, score in parts if score < 0))
    return "".join(old).strip(), "".join(new).strip()


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text("\n".join(TEXT), "utf-8")
    return path


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_rows_come_back_unharmed(dialnorm, text, suffix):
    path = text.with_suffix(suffix)
    dialnorm("review", text, "-l", "ar", "-o", path)
    rows = table(path)
    scores = [float(row["score"]) for row in rows if int(row["count"]) == 1]
    assert scores == sorted(scores)
    assert {row["place"] for row in rows} == {"line 1", "line 3", "line 4"}
    assert all(row["alternatives"].startswith(row["norm"] + " (") for row in rows)
    with pytest.raises(DialnormError, match="no row is corrected"):
        read_corpus(path)

    sentences = read_corpus(save(path, [row | {"correction": row["norm"]} for row in rows]))
    assert [*map(corrected, sentences)] == [(row["word"], row["norm"]) for row in rows]
    assert [each.dialect for each in sentences] == [row["dialect"] for row in rows]
    letters = {"".join(each.source.split()) for each in sentences}
    assert letters == {"".join(line.split()) for line in TEXT if line}


def test_a_review_is_never_written_over(dialnorm, text):
    path = save(text.with_suffix(".csv"), [{"word": "ja", "correction": "jag"}])
    with pytest.raises(DialnormError, match="may hold corrections"):
        dialnorm("review", text, "-l", "ar", "-o", path)
    assert corrected(*read_corpus(path)) == ("ja", "jag")


@given(
    st.lists(st.tuples(st.sampled_from("abcdefgh"), st.integers(1, 90)), min_size=1, max_size=30)
)
def test_equal_words_are_counted_and_ranked_by_their_expected_errors(scored):
    doubts = Doubts()
    for number, (word, score) in enumerate(scored):
        typed = word.upper() if number % 2 else word
        doubts.add(Result(typed, starts=[0], pieces=[word * 2], scores=[score / 100]), "here")
    scores = {word: [s for other, s in scored if other == word] for word, _ in scored}
    errors = {word: sum(100 - score for score in some) for word, some in scores.items()}
    found = doubts.worst(2)
    assert [errors[doubt.word.lower()] for doubt in found] == sorted(errors.values())[::-1][:2]
    for doubt in found:
        own = scores[doubt.word.lower()]
        assert (doubt.uses, doubt.score) == (len(own), min(own) / 100)


ROW = dict(
    zip(
        HEADER,
        Doubt("i", "i", 0.5, [("i", 0.5), ("en", 0.4)], "i dag ", " mårn", None, "").cells(),
    )
)


@pytest.mark.parametrize(
    "edit, target",
    [
        ({"correction": " en "}, "i dag en mårn"),
        ({"norm": "en"}, "i dag en mårn"),
        ({"correction": "en (40%)"}, "i dag en mårn"),
        ({"correction": "-"}, "i dag mårn"),
        ({"word": "i mårn", "correction": "imorgon"}, "i dag imorgon"),
        ({"word": "dag", "sentence": "dagen i dag", "correction": "da"}, "dagen i da"),
    ],
)
def test_ways_to_correct(tmp_path, edit, target):
    [sentence] = read_corpus(save(tmp_path / "review.csv", [ROW, ROW | edit, {}]))
    assert sentence.target == target


@pytest.mark.parametrize("deleted, edited", [("correction", "norm"), ("norm", "correction")])
def test_a_column_may_be_deleted(tmp_path, deleted, edited):
    row = {name: value for name, value in (ROW | {edited: "en"}).items() if name != deleted}
    write_table(tmp_path / "review.csv", list(row), [list(row.values())])
    assert corrected(*read_corpus(tmp_path / "review.csv")) == ("i", "en")


@pytest.mark.parametrize(
    "edit, message",
    [
        ({"correction": "OK"}, "reads like a tick"),
        ({"correction": "?"}, "reads like a tick"),
        ({"correction": True}, "made a value"),
        ({"word": "da", "correction": "dag"}, "not in the row's sentence"),
    ],
)
def test_what_is_no_correction_is_refused(tmp_path, edit, message):
    with pytest.raises(DialnormError, match=f"line 3: .*{message}"):
        read_corpus(save(tmp_path / "review.xlsx", [ROW, ROW | edit]))


def test_a_model_makes_the_corrections_and_keeps_them(dialnorm, text, tmp_path):
    review, first, second = tmp_path / "review.xlsx", tmp_path / "first", tmp_path / "second"
    dialnorm("review", text, "-l", "ar", "-o", review)
    [row] = [row for row in table(review) if row["word"] == "أنا"]
    own_rows = [
        {"word": "معو", "correction": "معاه", "sentence": TEXT[2]},
        {"word": "كتير", "correction": "كتير", "sentence": TEXT[2]},
        {"word": "النهارده", "correction": "-", "sentence": TEXT[3]},
        {"word": "مش عايز", "correction": "مشعايز", "sentence": TEXT[3]},
    ]
    save(review, [*table(review), row | {"correction": "أني"}, *own_rows])
    dialnorm("train", review, "--base-model", "ar", "-l", "ar", "-o", first)
    save(review, [{"word": "ل بيتو", "correction": "إلى بيته", "sentence": TEXT[0]}])
    dialnorm("train", review, "--base-model", first, "-l", "ar", "-o", second)
    lines = dialnorm("normalize", text, "--model", second).splitlines()
    assert lines[0].endswith(" إلى بيته")
    assert ' معاه، كتير "' in lines[2].replace("،ك", "، ك")
    assert lines[3] == "أني مشعايز اروح."


def test_corrections_leave_the_rest_as_good(dialnorm, corpora, tmp_path):
    gold, review, scores = (tmp_path / name for name in ("dev.tsv", "review.csv", "scores.json"))
    lines = (corpora / "madar-coda/dev.tsv").read_text("utf-8").splitlines()
    gold.write_text("\n".join(lines[::4]), "utf-8")
    # Frequent words, which a model must not take to be spelled so everywhere.
    rows = [
        {"word": word, "correction": correction, "sentence": "مش في من هو", "dialect": "CAI"}
        | {"only_here": "x"}
        for word, correction in (("في", "فيه"), ("من", "مين"), ("مش", "موش"))
    ]
    model = tmp_path / "model"
    dialnorm("train", save(review, rows), "--base-model", "ar", "-l", "ar", "-o", model)
    doc = spacy.blank("ar")("مش في من هو")
    doc._.dialect = "CAI"
    assert spacy.load(model)(doc)._.normalized == "موش فيه مين هو"
    dialnorm("evaluate", gold, "--model", model, "--against", "ar", "-o", scores)
    found = json.loads(scores.read_text("utf-8"))
    assert found["norm_wer"] <= found["against"]["norm_wer"] + 0.001
    assert found["dialect_acc"] == found["against"]["dialect_acc"]


def test_a_correction_holds_everywhere_unless_it_is_for_its_context(dialnorm, tmp_path):
    rows = [
        {"word": "Hoi", "correction": "servus", "sentence": "Hoi zäme"},
        {"word": "öbber", "correction": "irgendwer"},
        {"word": "chli", "correction": "winzig", "sentence": "es isch chli."},
        {"word": "chli", "correction": "wenig", "sentence": "es chli meh", "only_here": "x"},
        {"word": "uf em", "correction": "aufm", "sentence": "uf em Tisch"},
        {"word": "d'", "correction": "dieses", "sentence": "⟦d'⟧Stadt"},
        {"word": "äh", "correction": "-"},
    ]
    review, model = save(tmp_path / "review.csv", rows), tmp_path / "model"
    dialnorm("train", review, "--base-model", "de", "-o", model)
    nlp = spacy.load(model, config={"components.dialect_normalizer.dialect": "gsw"})
    text = "Hoi, öbber äh wohnt uf em Berg, chli und allein äh. Nimm es chli meh, d'Anna!"
    found = nlp(text)._.normalized
    for part in ("Servus, irgendwer w", " aufm B", ", winzig und", "n. N", " wenig ", "dieses A"):
        assert part in found
    with pytest.raises(DialnormError, match="line 3: 'chli' already becomes 'winzig'"):
        read_corpus(save(review, [rows[2], rows[3] | {"only_here": "no"}]))


def test_in_standard_sentences_only_rare_words_are_corrected(dialnorm, tmp_path):
    rows = [{"word": "Hoi", "correction": "hallo"}, {"word": "mir", "correction": "wir"}]
    dialnorm("train", save(tmp_path / "a.csv", rows), "--base-model", "de", "-o", tmp_path / "m")
    nlp = spacy.load(tmp_path / "m")
    doc = nlp.make_doc("Hoi Anna, kannst du mir bitte morgen die Unterlagen schicken?")
    doc._.dialect = "standard"
    assert nlp(doc)._.normalized == doc.text.replace("Hoi", "Hallo")
