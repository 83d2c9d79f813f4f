import csv
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm import DialnormError
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.corpus.resources import read_replacements, read_word_list
from spacy_dialnorm.files.headers import Columns

PAIRS = [("int vet ja", "inte vet jag", "Nyland"), ("hä e bra", "det är bra", "Åland")]
UNLABELLED = [(source, target, None) for source, target, _ in PAIRS]


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [(s.source, s.target, s.dialect) for s in read_corpus(path, **options)]

    return read


def table(separator, header=("source", "target", "dialect"), end="\n"):
    return "".join(separator.join(row) + end for row in (header, *PAIRS))


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.tsv", table("\t")),
        ("a.CSV", table(",")),
        ("a.csv", table(";", end="\r\n")),
        ("a.csv", table(", ", end="\r")),
        ("a.csv", "\ufeff" + table(",", ("RAW", "Coda", "City"))),
        ("a.csv", "My corpus, 2020\n\n" + table(";", end=";;\n;;\n")),
        ("a.txt", table("\t", ("Dialect", "Standard", "Region"))),
        (
            "a.jsonl",
            "\n\n".join(json.dumps(dict(zip(("raw", "norm", "dialect"), p))) for p in PAIRS),
        ),
        (
            "a.vrt",
            '<doc dialect="Nyland">\n<u id="1">\nint\tinte\nvet\tvet\nja\tjag\n</u>\n</doc>\n'
            '<u dialect="Åland">\nhä\tdet\ne\tär\nbra\tbra\n</u>',
        ),
    ],
)
def test_labelled_formats(read, name, content):
    assert read(name, content) == PAIRS


def test_workbook(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    for row in (["Title"], [], [None, "Source", "Target", "Dialect"], *([None, *p] for p in PAIRS)):
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert [(s.source, s.target, s.dialect) for s in read_corpus(tmp_path / "a.xlsx")] == PAIRS


def test_columns_by_name_by_number_or_unheaded(read):
    assert read("a.csv", table(",", ("x", "y", "z")), columns=Columns("X", "y", "z")) == PAIRS
    rows = "".join(f"{target}\t{source}\n" for source, target, _ in PAIRS)
    assert read("a.tsv", rows, columns=Columns("2", "1")) == UNLABELLED
    assert read("a.tsv", "".join(f"{s}\t{t}\n" for s, t, _ in PAIRS)) == UNLABELLED


def test_labels_differing_in_case_are_one(read):
    rows = read("a.csv", "source,target,dialect\na,b,BEI\nc,d,bei\ne,f,BEI\ng,g,Standard")
    assert [row[2] for row in rows] == ["BEI", "BEI", "BEI", "standard"]


def test_unquoted_tsv_keeps_its_quotation_marks(read):
    assert read("a.tsv", 'source\ttarget\n"ja" sa ja\t"ja" sade jag\n')[0][0] == '"ja" sa ja'


def test_only_madar_has_its_quoting_read_as_text(read):
    row = '1\t"sa """"ja"\t"sade """"jag"\n'
    assert read("a.tsv", f"id\traw\tCODA\n{row}")[0][0] == 'sa ""ja'
    assert read("a.tsv", f"sentID.BTEC\traw\tCODA\n{row}")[0][0] == '"sa """"ja"'


@pytest.mark.parametrize(
    "header",
    ["col1,col2", "Text A,Text B", "Vad hon sa,Riktig svenska", "Talat språk,Skrivet språk"],
)
def test_an_unknown_header_is_no_pair(read, header):
    rows = "".join(f"{source},{target}\n" for source, target, _ in PAIRS * 2)
    with pytest.raises(DialnormError, match="line 1: .*--source-column"):
        read("a.csv", f"{header}\n{rows}")


def test_pairs_in_two_scripts_need_no_header(read):
    assert len(read("a.csv", "kifak el yom,كيفك اليوم\nshu baddak,شو بدك\n")) == 2


def test_a_named_encoding(read):
    assert read("a.tsv", table("\t").encode("utf-16"), encoding="utf-16") == PAIRS
    assert read("a.norm", "hä\tdet".encode("cp1252"), encoding="cp1252") == [("hä", "det", None)]


def test_the_guard_against_formulas_is_no_text(read):
    assert read("a.csv", "text,normalized\n@a ja,'@a jag\n")[0][1] == "@a jag"


def test_norm_splits_merges_and_deletions(tmp_path):
    path = tmp_path / "a.norm"
    path.write_text(
        "dasch\tdas_ist\nhets\that es\nuf\taufgehen\ngaa\t\n\t\nja\tja\neh\n@a_b\t@a_b\n"
    )
    first, second = read_corpus(path)
    assert first.pieces == ["das ist ", "hat es ", "auf", "gehen"]
    assert second.pieces == ["ja ", "", "@a_b"]


def test_conllu(read):
    rows = [("1", "inte", "Phono=int"), ("2", "vet", "_"), ("3", "jag", "Phono=ja|SpaceAfter=No")]
    lines = ["\t".join([n, form, *"_______", misc]) for n, form, misc in [*rows, ("4", ".", "_")]]
    content = "# dialect = Nyland\n" + "\n".join(lines)
    assert read("a.conllu", content) == [("int vet ja.", "inte vet jag.", "Nyland")]


@pytest.mark.parametrize("target", ["inte vet jag\n\ndet är bra\n", "inte vet\njag det\när bra"])
def test_parallel_files(read, tmp_path, target):
    (tmp_path / "b.txt").write_text(target, "utf-8")
    assert read("a.txt", "int vet ja\nhä e bra\n", target=tmp_path / "b.txt") == UNLABELLED


def test_convert_loses_nothing(dialnorm, toy_corpus, toy_pairs, tmp_path):
    dialnorm("convert", toy_corpus, tmp_path / "out" / "a.spacy", "--lang", "sl")
    assert [(s.source, s.target, s.dialect) for s in read_corpus(tmp_path / "out")] == toy_pairs


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", "source,target\na,b\nh\xe4,det".encode("latin-1"), "a.csv, line 3: .*UTF-8"),
        ("a.csv", "source,target\na,b".encode("utf-16"), "line 1: .*UTF-8"),
        ("a.csv", "Hochdeutsch,Wallis\ngut,güet", "line 1: .*--source-column"),
        ("a.csv", "source,target\na,b\nja, nej,ja, nej", "line 3: more cells"),
        ("a.csv", 'source,target\n"a,b\nc,d\n', "line 2: a quotation mark"),
        ("a.csv", "source,target\na,\n", "line 2: the normalization is missing"),
        ("a.csv", "Standard German,Swiss German\ngut,guet", "line 1: .*--source-column"),
        ("a.csv", "source,target\n", "no pairs"),
        ("a.csv", "target,dialect\ninte vet jag,Åland", "seems to hold labels"),
        ("a.jsonl", '{"norm": "inte vet jag", "dialect": "Åland"}', "seems to hold labels"),
        ("a.jsonl", '{"raw": "a", "norm": "b"}\n{"raw"', "line 2: not a JSON object"),
        ("a.norm", "int inte\n", "line 1: .*one tab"),
        ("a.conllu", "1\tinte\n", "line 1: .*ten"),
        ("a.m2", "S a b\nA 1 5|||R|||c|||REQUIRED|||-NONE-|||0\n", "line 2: .*outside"),
        ("a.xlsx", "source,target", "no xlsx workbook"),
        ("a.spacy", "source,target", "no .spacy file"),
        ("a.docx", "", "unknown format"),
    ],
)
def test_errors_name_the_place_and_the_cause(read, name, content, message):
    with pytest.raises(DialnormError, match=message):
        read(name, content)


CELLS = st.text("aä,;\" '", min_size=1, max_size=12).map(
    lambda text: " ".join(["x", *text.split()])
)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=3), st.sampled_from(",;\t"))
def test_what_csv_writes_is_read_back(tmp_path_factory, pairs, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("source", "target"), *pairs])
    assert [(s.source, s.target) for s in read_corpus(path)] == pairs


def test_word_lists(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("hus\t10\nbil;2\n  3 båt\nett hus\n", "utf-8")
    assert read_word_list(path) == {"hus": 11, "bil": 2, "båt": 3, "ett": 1}


@pytest.mark.parametrize(
    "count, other, value",
    [("1,000", 2, 1000), ("1.000", 2, 1000), ("1 000", 0.5, 1000), ("1.250", 0.5, 1.25)],
)
def test_counts_with_separators(tmp_path, count, other, value):
    path = tmp_path / "words.txt"
    path.write_text(f"hus\t{count}\nbil\t{other}\n")
    assert read_word_list(path) == {"hus": value, "bil": other}


def test_replacements(tmp_path):
    path = tmp_path / "own.txt"
    for content in ("int\tinte\n\ni går\tigår\n", "Mine\nto,from\ninte,int\nigår,i går"):
        path.write_text(content, "utf-8")
        assert read_replacements(path) == {"int": "inte", "i går": "igår"}
    for content, message in [
        ("a,b\nc,\n", "line 2: expected"),
        ("a,b\na,c", "line 2: 'a' already"),
    ]:
        path.write_text(content)
        with pytest.raises(DialnormError, match=message):
            read_replacements(path)
