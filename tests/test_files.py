"""`normalize` and `identify` on tables, JSON Lines and folders."""

import csv
import datetime
import io
import json
import subprocess
import sys
import unicodedata
import zipfile
from functools import cache
from pathlib import Path

import openpyxl
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from spacy.tokens import DocBin

from spacy_dialnorm import DialnormError
from spacy_dialnorm.api import load_model
from spacy_dialnorm.cli import annotator
from spacy_dialnorm.cli.formats import open_source, write_table
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.files.headers import Reading, column_names
from spacy_dialnorm.files.rows import unguard_formula
from spacy_dialnorm.tagging import inner_pipeline

from .conftest import notes_of, run_command

RAW, NORMAL = "فيك تغيرلي مقعدي؟", "فيك تغير لي مقعدي؟"
MERGED = "أنا بعطيك رقم تلفونو و عنوانو ."
BOM = "\ufeff"


@cache
def _arabic(identify):
    return load_model("ar", identify=identify)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(lang, model, settings, identify):
        is_plain = lang == "ar" and not settings
        return _arabic(identify) if is_plain else load_model(lang, model, settings, identify)

    monkeypatch.setattr(annotator, "load_model", load)


@pytest.fixture(scope="module")
def normalize(dialnorm):
    return lambda *args: dialnorm("normalize", "--lang", "ar", *args)


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read_texts(path, column=None):
    return open_source(path, Reading(column))


def content_of(name):
    return Path(name).read_bytes().decode()


def values_of(sheet):
    return [list(row) for row in sheet.iter_rows(values_only=True)]


def files_under(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file())


@pytest.mark.parametrize(
    "name, before, after",
    [
        (
            "a.csv",
            f'{BOM}Tweets\r\n\r\nid;Tweet;sum\r\n"007";{RAW};=A4\r\n\r\n008;;\r\n',
            f"{BOM}Tweets\r\n\r\nid;Tweet;sum;normalized;dialect\r\n"
            f'"007";{RAW};=A4;{NORMAL};BEI\r\n\r\n008;;;;\r\n',
        ),
        (
            "a.csv",
            f"text,n\n{RAW}\n{RAW},1,,",
            f"text,n,normalized,dialect\n{RAW},,{NORMAL},BEI\n{RAW},1,{NORMAL},BEI",
        ),
        (
            "a.csv",
            f'Dialect,text,normalized\nx,"{RAW}\n""ok""",y\n',
            "Dialect,text,normalized,normalized_2,dialect_2\n"
            f'x,"{RAW}\n""ok""",y,"{NORMAL}\n""ok""",BEI\n',
        ),
        ("a.csv", "text\nWell, no\n", 'text;normalized;dialect\nWell, no;"Well, no";\n'),
        (
            "a.csv",
            "Post,,Counts\nid,text,n\n1,OK,2\n",
            "Post,,Counts\nid,text,n,normalized,dialect\n1,OK,2,OK,\n",
        ),
        (
            "a.tsv",
            'id\ttext\n1\t"Well\n2\tno" then\n',
            'id\ttext\tnormalized\tdialect\n1\t"Well\t"Well\t\n2\tno" then\tno" then\t\n',
        ),
        (
            "a.jsonl",
            f'{{"n":1.10,"text":"{RAW}"}}\n\n{{"gone":1}}\n{{"text":"\\ud83d","dialect":2}}\n',
            f'{{"n":1.10,"text":"{RAW}", "normalized": "{NORMAL}", "dialect": "BEI"}}\n\n'
            '{"gone":1, "normalized": "", "dialect": null}\n'
            '{"text":"\\ud83d","dialect":2, "normalized": "\ufffd", "dialect_2": null}\n',
        ),
        ("a.txt", f"{BOM}{RAW}\r\n\r\n", f"{BOM}{NORMAL}\r\n\r\n"),
    ],
    ids="excel ragged taken one-column two-headers unquoted json text".split(),
)
def test_all_else_stays_as_it_was(normalize, name, before, after):
    normalize(save(name, before), "-o", "out/")
    assert content_of(f"out/{name}") == after


def test_columns_by_name_and_by_number(normalize):
    save("a.csv", f"id,Beitrag,kind\n1,{RAW},tweet\n")
    assert normalize("a.csv", "-c", "beitrag", "-f", "text") == f"{NORMAL}\n"
    assert normalize(save("b.csv", f"1;{RAW}\n"), "-c", "2") == f"1;{RAW};{NORMAL};BEI\n"
    assert normalize(save("c.csv", f"n,text\n1,{RAW}\n"), "-c", "2", "-f", "text") == f"{NORMAL}\n"


def test_each_object_has_its_own_key(normalize):
    save("a.jsonl", f'{{"full_text": "{RAW}", "text": "…"}}\n{{"text": "{RAW}"}}\n{{"text": NaN}}')
    assert normalize("a.jsonl", "-f", "text") == f"{NORMAL}\n{NORMAL}\n\n"


def test_dialect_column(normalize):
    save("a.csv", f"text,city\n{RAW},msa\n{RAW},\n")
    options = ["a.csv", "--dialect-column", "city", "-f", "text"]
    assert normalize(*options) == f"{RAW}\n{NORMAL}\n"
    assert normalize(*options, "--dialect", "MSA") == f"{RAW}\n{RAW}\n"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1256"])
def test_other_encodings(normalize, encoding):
    save("a.csv", f"id,text\n1,{RAW}\n".encode(encoding))
    with pytest.raises(DialnormError, match="--encoding"):
        normalize("a.csv")
    expected = f"{BOM}id,text,normalized,dialect\n1,{RAW},{NORMAL},BEI\n"
    assert normalize("a.csv", "--encoding", encoding) == expected


def test_workbook_keeps_its_other_parts(normalize):
    book = openpyxl.Workbook()
    book.active.append(["About these tweets"])
    day = datetime.datetime(2020, 1, 2)
    rows = [
        ["Title", None, None, None],
        ["id", "text", "day", "sum"],
        ["007", RAW, day, "=1+1"],
        [None, None, None, None],
        ["008", 5, None, None],
    ]
    for name in ("May", "June"):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    sheet["E3"].number_format = "0.0"
    sheet.auto_filter.ref = "A2:D5"
    sheet.column_dimensions["B"].width = 30
    chart = BarChart()
    chart.add_data(Reference(sheet, 4, 3))
    sheet.add_chart(chart)
    book.save("a.xlsx")
    normalize("a.xlsx", "-o", "b.xlsx")

    added = [[None, None], ["normalized", "dialect"], [NORMAL, "BEI"], [None, None], ["5", None]]
    for read_only in (True, False):
        book = openpyxl.load_workbook("b.xlsx", read_only=read_only)
        assert values_of(book["May"]) == values_of(book["June"])
        assert values_of(book["June"]) == [row + more for row, more in zip(rows, added)]
        book.close()
    assert book["June"].auto_filter.ref == "A2:F5"
    assert [book["June"].column_dimensions[column].width for column in "BE"] == [30, 60]
    with zipfile.ZipFile("a.xlsx") as old, zipfile.ZipFile("b.xlsx") as new:
        changed = [part for part in old.namelist() if old.read(part) != new.read(part)]
    assert changed == ["xl/worksheets/sheet2.xml", "xl/worksheets/sheet3.xml"]
    assert normalize("a.xlsx", "-f", "csv").splitlines()[1] == f"007,{RAW},2020-01-02,,{NORMAL},BEI"


def test_workbook_with_prefixed_tags_and_no_references(normalize):
    openpyxl.Workbook().save("empty.xlsx")
    rows = "".join(
        f'<x:row><x:c t="str"><x:f>Z9</x:f><x:v>{text}</x:v></x:c></x:row><x:row/>'
        for text in ("text", RAW)
    )
    xml = (
        '<x:worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f'<x:sheetData>{rows}</x:sheetData><x:mergeCells><x:mergeCell ref="A3:B3"/></x:mergeCells>'
        "</x:worksheet>"
    )
    with zipfile.ZipFile("empty.xlsx") as old, zipfile.ZipFile("a.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(part, xml if "sheet1" in part else old.read(part))
    normalize("a.xlsx", "-o", "b.xlsx")
    sheet = openpyxl.load_workbook("b.xlsx", data_only=True).active
    assert values_of(sheet)[2] == [RAW, None, NORMAL, "BEI"]


def test_text_never_becomes_a_formula(normalize):
    texts = ["=1+1", "@ann hello", "-2+3", " +A1", "#N/A", "bell\a _x000D_"]
    normalize(save("a.txt", "\n".join(texts)), "-o", "a.csv")
    rows = list(csv.reader(io.StringIO(content_of("a.csv"))))[1:5]
    assert [row[:2] for row in rows] == [[f"'{text}"] * 2 for text in texts[:4]]
    normalize("a.txt", "-o", "a.xlsx")
    normalize("a.xlsx", "-o", "b.xlsx")
    sheet = openpyxl.load_workbook("b.xlsx").active
    assert {cell.data_type for column in "ABD" for cell in sheet[column]} == {"s"}
    assert [record.text for record in read_texts(Path("b.xlsx"), "normalized_2")] == texts


@settings(max_examples=30)
@given(
    st.lists(st.text('=a,;"\t\r\n\x01<& ', max_size=8), min_size=1, max_size=4),
    st.sampled_from(["csv", "tsv", "xlsx"]),
)
def test_written_tables_are_read_back(tmp_path_factory, texts, suffix):
    path = tmp_path_factory.getbasetemp() / f"table.{suffix}"
    write_table(path, ["n", "text"], enumerate(texts))
    assert [unguard_formula(record.text) for record in read_texts(path)] == texts


def test_json_lines_to_a_table_loses_no_key(normalize):
    records = [{"id": 2**60 + 1, "text": RAW}, {"text": "OK", "tags": ["a"]}]
    normalize(save("a.jsonl", "\n".join(map(json.dumps, records))), "-o", "a.xlsx")
    assert values_of(openpyxl.load_workbook("a.xlsx").active) == [
        ["id", "text", "tags", "normalized", "dialect"],
        [str(2**60 + 1), RAW, None, NORMAL, "BEI"],
        [None, "OK", '["a"]', "OK", None],
    ]


def test_identify_adds_a_column_for_each_score(dialnorm):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "text", RAW
    book.save("a.xlsx")
    dialnorm("identify", "-l", "ar", "a.xlsx", "--scores", "-o", "b.xlsx")
    row = dict(zip(*values_of(openpyxl.load_workbook("b.xlsx").active)))
    assert row["dialect"] == "BEI"
    assert row["score_BEI"] > 0.5 > row["score_MSA"]


@pytest.mark.parametrize("output", ["a.conllu", "a.spacy"])
def test_docs_read_back_as_a_corpus(normalize, output):
    lines = [RAW, "", MERGED, "a_b | c", *[f"{RAW} {number}" for number in range(100)]]
    normalized = normalize(save("a.txt", "\n".join(lines))).splitlines()
    normalize("a.txt", "-o", output)
    sentences = read_corpus(Path(output))
    assert [(s.source, s.target) for s in sentences] == [p for p in zip(lines, normalized) if p[0]]
    assert sentences[0].dialect == "BEI"


def test_docs_carry_the_tags_of_the_pipeline(dialnorm):
    nlp = spacy.blank("ar")
    nlp.add_pipe("dialect_normalizer")
    tags = {"POS": "NOUN", "TAG": "NN", "MORPH": "Case=Acc|Number=Sing", "LEMMA": "مقعد"}
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "مقعدي"}]], tags)
    nlp.to_disk("model")
    save("a.txt", f"{RAW}\n" * 200)
    lines = dialnorm("normalize", "-m", "model", "a.txt", "-f", "conllu").splitlines()
    assert (
        lines.count("3\tمقعدي\tمقعد\tNOUN\tNN\tCase=Acc|Number=Sing\t_\t_\t_\tSpaceAfter=No") == 200
    )
    dialnorm("normalize", "-m", "model", "a.txt", "-o", "a.spacy")
    *_, doc = DocBin().from_disk("a.spacy").get_docs(spacy.blank("ar").vocab)
    assert (doc[2].pos_, str(doc[2].morph), doc._.normalized) == ("NOUN", tags["MORPH"], NORMAL)


@pytest.fixture
def folder():
    for name in ("in/a.txt", "in/more/b.txt", "in/.git/c.txt", "in/~$d.xlsx", "in/e.wav"):
        save(name, f"{RAW}\n")
    save("in/speakers.csv", "name,age\nA,30\n")
    save("in/a.csv", f"text\n{RAW}\n")
    return "in"


def test_folder_is_mirrored_even_inside_itself(normalize, folder):
    for _ in range(2):
        normalize(folder, "-o", "in/out")
    assert files_under("in/out") == ["a.csv", "a.txt", "more/b.txt"]
    assert content_of("in/out/more/b.txt") == f"{NORMAL}\n"


def test_folder_in_another_format(normalize, folder):
    normalize(folder, "-o", "out", "-f", "jsonl")
    assert files_under("out") == ["a.csv.jsonl", "a.txt.jsonl", "more/b.jsonl"]
    normalize(folder, "-o", "all.tsv")
    assert content_of("all.tsv").splitlines()[-1] == f"more/b.txt\t1\t{RAW}\t{NORMAL}\tBEI"


def test_a_bad_file_does_not_stop_a_folder(normalize, folder):
    save("in/0.txt", RAW.encode("cp1256"))
    with pytest.raises(DialnormError, match="Wrote 3 files to out, and left out 1 file"):
        normalize(folder, "-o", "out")
    assert files_under("out") == ["a.csv", "a.txt", "more/b.txt"]


@pytest.mark.parametrize(
    "source, output",
    [
        ("in/a.txt", "in/more/../a.txt"),
        ("in/a.txt", "in"),
        ("in", "in"),
        ("in", "in/more"),
        ("in", "in/a.csv"),
    ],
)
def test_input_is_never_written_over(normalize, folder, source, output):
    before = {name: content_of(name) for name in files_under(".")}
    with pytest.raises(DialnormError, match="the input"):
        normalize(source, "-o", output)
    assert {name: content_of(name) for name in files_under(".")} == before


@pytest.mark.parametrize("output", ["b.csv", "b.xlsx", "b.spacy"])
def test_an_error_halfway_leaves_the_earlier_output(normalize, output):
    save("a.csv", "id,text\n" + f"1,{RAW}\n" * 100 + "1,a,b\n")
    with pytest.raises(DialnormError, match="a.csv, line 102: more cells"):
        normalize("a.csv", "-o", save(output, "earlier"))
    assert content_of(output) == "earlier"
    assert files_under(".") == ["a.csv", output]


@pytest.mark.parametrize(
    "name, content, options, message",
    [
        ("a.csv", "id,Beitrag,kind\n1,a,tweet\n", "", "line 1: .*'Beitrag'.*--column"),
        ("a.csv", "id,text\n", "-c body", "no column 'body' among 'id', 'text'"),
        ("a.csv", "text,text\n", "", "two columns"),
        ("a.csv", "", "", "is empty"),
        ("a.csv", 'id,text\n1,"a\n', "", "line 2: a quotation mark"),
        ("a.csv", "id,text\n", "--dialect-column city", "no column 'city'"),
        ("a.csv", "text,at\na,BEI\nb,Oslo\n", "--dialect-column at", "line 3: .*'Oslo'"),
        ("a.jsonl", '{"a": "b"}', "", "line 1: .*--column"),
        ("a.jsonl", '{"text": "b"}', "--dialect-column city", "no column 'city'"),
        ("a.jsonl", '{"text": {}}', "", "holds an object"),
        ("a.xlsx", "a", "-o b.xlsx", "no xlsx workbook"),
        ("a.docx", "a", "", "Save it as"),
        ("a.txt", "a", "-c text", "no columns"),
        ("a.txt", "a\0", "", "NUL"),
        ("a.txt", "a", "--dialect Oslo", "^The model does not know"),
        ("a.txt", "a", "--encoding ansi-ish", "Unknown --encoding"),
        ("a.txt", "a", "-f xlsx", "--output"),
        ("a.txt", "a", "-f csv -o b.xlsx", "ends in .csv"),
        ("a.txt", "a", "--alternatives 2 -o b.csv", "needs JSON Lines"),
        pytest.param("a.txt", "1" * 40_000, "-o b.xlsx", "Row 2 .*32,767", id="long"),
    ],
)
def test_errors_name_the_cause(normalize, name, content, options, message):
    with pytest.raises(DialnormError, match=message):
        normalize(save(name, content), *options.split())


def snapshot():
    return {name: Path(name).read_bytes() for name in files_under(".")}


@pytest.mark.parametrize(
    "command",
    [
        "normalize corpus -l ar -o corpus/old",
        "identify corpus -l ar -o corpus/old",
        "normalize corpus -l ar -o keep.txt --keep-file keep.txt",
        "normalize corpus -l ar -o own.csv --replacements own.csv",
        "normalize corpus/a.txt -l ar -o lists --keep-file lists/a.txt",
        "normalize corpus/a.txt -m lists -o lists/a.txt",
        "show corpus -l ar -o keep.html --keep-file keep.html",
        "convert pairs pairs/a.spacy",
        "convert keep.txt pairs/a.spacy --target pairs/a.spacy",
        "evaluate own.csv -p found.json -o found.json",
        "evaluate own.csv -p keep.txt --reference keep.html --report keep.html",
    ],
)
def test_no_command_writes_over_what_it_reads(dialnorm, command):
    texts = "corpus/0.txt corpus/a.txt keep.txt keep.html found.json lists/a.txt pairs/a.spacy"
    for name in texts.split():
        save(name, f"{RAW}\n")
    save("corpus/old/a.txt", "an original\n")
    save("own.csv", "source,target\na,b\n")
    before = snapshot()
    with pytest.raises(DialnormError, match="the input"):
        dialnorm(*command.split())
    assert snapshot() == before


def test_linked_subfolders_are_read_and_all_that_is_skipped_is_named(folder):
    for name in ("in/~a.txt", "in/~old/b.txt", "far/c.txt", *(f"in/{n}.wav" for n in range(5))):
        save(name, f"{RAW}\n")
    for link, place in (("in/linked", "../far"), ("far/back", "../in"), ("in/gone.txt", "none")):
        Path(link).symlink_to(place)
    notes = notes_of("normalize", "-l", "ar", folder, "-o", "out")
    assert {"~a.txt", "~old/b.txt", "linked/c.txt"} <= set(files_under("out"))
    for name in (".git", "~$d.xlsx", "4.wav", "e.wav", "gone.txt", "back", "speakers.csv"):
        assert name in notes


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def test_unread_sheets_and_uncalculated_formulas_are_named():
    cover = [["author", "comment"], ["Ann", "draft"]]
    data = [["id", "text"], [1, RAW], [2, "=B2"], [3, "=B2"]]
    workbook(Cover=cover, Data=data, People=[["name"], ["Ann"]]).save("a.xlsx")
    result = run_command("normalize", "-l", "ar", "a.xlsx", "-f", "text")
    assert result.stdout == f"{NORMAL}\n\n\n"
    for name in ("'Cover'", "'People'", "'Data' of a.xlsx: B3:B4"):
        assert name in result.stderr
    assert "'Sheet'" not in result.stderr
    workbook(Pairs=[["source", "target"], ["a", "b"]], People=[["name"]]).save("b.xlsx")
    assert "'People'" in notes_of("convert", "b.xlsx", "b.spacy")


def test_a_cover_sheet_does_not_stand_in_for_the_data(normalize):
    cover = [["author", "comment"], ["Ann", "draft"]]
    workbook(Cover=cover, Data=[["id", "Beitrag"], *[[1, RAW]] * 9]).save("a.xlsx")
    with pytest.raises(DialnormError, match="'Beitrag'.*--column"):
        normalize("a.xlsx", "-f", "text")
    assert normalize("a.xlsx", "-f", "text", "-c", "comment") == "draft\n"
    workbook(Cover=[["About"]], Data=[["id", "comment"], [1, RAW]]).save("a.xlsx")
    assert normalize("a.xlsx", "-f", "text") == f"{NORMAL}\n"


def test_new_columns_are_visible_and_on_the_sheet(normalize):
    book = workbook(Data=[["id", "text"], [1, RAW]])
    book["Data"].column_dimensions.group("B", "XFD", hidden=True)
    book.save("a.xlsx")
    normalize("a.xlsx", "-o", "b.xlsx")
    columns = openpyxl.load_workbook("b.xlsx")["Data"].column_dimensions.values()
    assert [(each.min, each.max) for each in columns if each.hidden] == [(2, 2), (5, 16_384)]
    book["Data"]["XFC1"] = "note"
    book.save("a.xlsx")
    with pytest.raises(DialnormError, match="up to column XFC"):
        normalize("a.xlsx", "-o", "b.xlsx")


def test_escapes_in_shared_strings_are_undone_once():
    workbook(Data=[["text"], [7]]).save("plain.xlsx")
    stored = "_x0041_ _x005F_x0041_ x005F_ _xD83D__xde00_"
    # openpyxl writes no shared strings.
    with zipfile.ZipFile("plain.xlsx") as old, zipfile.ZipFile("a.xlsx", "w") as new:
        for part in old.namelist():
            xml = old.read(part).decode().replace('t="n"><v>7<', 't="s"><v>0<')
            declared = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'
            new.writestr(part, xml.replace("</Types>", f"{declared}</Types>"))
        strings = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{stored}</t></si></sst>'
        new.writestr("xl/strings.xml", strings)
    assert [record.text for record in read_texts(Path("a.xlsx"))] == ["A _x0041_ x005F_ 😀"]


def test_the_cell_limit_counts_units_of_utf16_and_no_escapes():
    texts = ["_x0041_ _x0041\a", "😀" * 16_383, "a\a" * 16_383]
    write_table(Path("a.xlsx"), ["text"], zip(texts))
    assert [record.text for record in read_texts(Path("a.xlsx"))] == texts
    with pytest.raises(DialnormError, match="Row 2"):
        write_table(Path("a.xlsx"), ["text"], [["😀" * 16_384]])


def test_columns_that_share_a_name_are_numbered():
    names = column_names(["a_3", *["a", "A"] * 50_000], 100_001)
    assert names[:4] + names[-1:] == ["a_3", "a", "A_2", "a_4", "A_100001"]


def test_conllu_is_composed(normalize):
    output = normalize(save("a.txt", unicodedata.normalize("NFD", MERGED + " é")), "-f", "conllu")
    assert unicodedata.is_normalized("NFC", output) and "\té\t" in output


def test_reading_changes_no_setting_of_the_process():
    workbook(Data=[["source", "target"], ["a", "b"]]).save("a.xlsx")
    save("a.csv", f'source,target\n"{"a" * 140_000}",b')
    program = """if True:
        import csv, pathlib, warnings, openpyxl, spacy
        limit = csv.field_size_limit()
        from spacy_dialnorm.corpus.readers import read_corpus
        filters = warnings.filters[:]
        read_corpus(pathlib.Path("a.xlsx"))
        assert (limit, filters) == (csv.field_size_limit(), warnings.filters)
        read_corpus(pathlib.Path("a.csv"))
    """
    errors = subprocess.run([sys.executable, "-c", program], capture_output=True).stderr
    assert b"a.csv, line 2: longer than 131,072" in errors


def test_a_tagger_adds_tags_lemmas_and_entities(normalize):
    nlp = spacy.blank("ar")
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "مقعدي"}]], {"POS": "NOUN", "LEMMA": "مقعد"})
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "THING", "pattern": "مقعدي"}])
    nlp.to_disk("tagger")
    tagged = save("a.txt", f"{RAW}\n"), "--tagger", "tagger", "-f"
    row = normalize(*tagged, "conllu").splitlines()[-3].split("\t")
    assert (row[2:4], row[9]) == (["مقعد", "NOUN"], "NE=B-THING|SpaceAfter=No")
    found = json.loads(normalize(*tagged, "jsonl"))
    assert [found["words"][2][key] for key in ("text", "pos", "lemma")] == ["مقعدي", "NOUN", "مقعد"]
    assert found["entities"] == [{"text": "مقعدي", "label": "THING", "start": 11, "end": 16}]
    [row] = csv.DictReader(io.StringIO(normalize(*tagged, "csv")))
    assert (row["normalized"], row["entities"]) == (NORMAL, "مقعدي (THING)")
    assert "مقعد" in row["lemmas"].split()
    with pytest.raises(DialnormError, match="no place for tags"):
        normalize(*tagged, "text")


def test_regions_are_shown_and_accepted(dialnorm):
    nlp = spacy.blank("ar")
    core = nlp.add_pipe("dialect_normalizer").core
    core.require_weights()
    core.identifier.add_names({"BEI": "Levant", "CAI": "Nile Basin"}, {"EG": "CAI"})
    nlp.to_disk("model")
    save("a.csv", f"text,from\n{RAW},levant\n{RAW},EG\n")
    assert dialnorm("identify", "-m", "model", "a.csv").splitlines()[:2] == [
        "text,from,dialect,dialect_region",
        f"{RAW},levant,BEI,Levant",
    ]
    given = "-m", "model", "a.csv", "--dialect-column", "from"
    assert dialnorm("normalize", *given).splitlines()[1].split(",")[2] == NORMAL
    page = dialnorm("show", *given)
    assert all(f'"region"><bdi>{region}<' in page for region in ("Levant", "Nile Basin"))


def test_conllu_takes_the_bundled_tagger(normalize, monkeypatch):
    nlp = spacy.blank("ar")
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "مقعدي"}]], {"POS": "NOUN"})
    nlp.to_disk("tagger")
    monkeypatch.setattr(inner_pipeline, "bundled_tagger", lambda lang: "tagger")
    assert "\tNOUN\t" in normalize(save("a.txt", RAW), "-f", "conllu")
    assert "NOUN" not in normalize("a.txt", "-f", "conllu", "--tagger", "none")
    assert '"pos": "NOUN"' in normalize("a.txt", "-f", "jsonl", "--tagger", "bundled")
