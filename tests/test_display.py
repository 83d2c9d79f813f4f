"""The HTML view and the HTML report."""

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from itertools import repeat

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_dialnorm import DialnormError, make_example
from spacy_dialnorm.display import render

MARKUP = "<img src=x onerror=\"alert('1')\">&amp;"
TAGS = """html head meta title body style div h1 h2 p b bdi span ins del small table caption tr th
    td""".split()
BLANK = spacy.blank("xx")


class Page(HTMLParser):
    """Each piece of text, with the tags and classes around it."""

    def __init__(self, html):
        super().__init__()
        self.open, self.texts = [], []
        self.feed(html)
        assert not self.open

    def handle_starttag(self, tag, attributes):
        assert tag in TAGS
        assert not {"src", "href", "onerror"} & set(dict(attributes))
        if tag != "meta":
            self.open.append({tag, *dict(attributes).get("class", "").split()})

    def handle_endtag(self, tag):
        assert tag in self.open.pop()

    def handle_data(self, text):
        self.texts.append((set().union(*self.open), text))

    def within(self, name, without=None):
        return [text for names, text in self.texts if name in names and without not in names]


def test_changes_stand_with_their_source_dialect_and_confidence(bundled):
    doc = bundled("ar")("فيك تغيرلي مقعدي؟")
    html = render(doc)
    page = Page(html)
    assert (page.within("ins"), page.within("del")) == (["تغير لي"], ["تغيرلي"])
    assert f"{doc[1]._.norm_score:.0%}" in page.within("small")
    assert page.within("label") == ["BEI", " ", f"{doc._.dialect_scores['BEI']:.0%}"]
    assert 'class="text" dir="rtl"' in html
    assert html._repr_html_() == html and "<html" not in html
    assert Page(render(doc[1:2])).within("text", "small") == ["تغير لي", " "]


def test_each_line_has_its_own_dialect(bundled):
    doc = bundled("ar")("فيك تغيرلي مقعدي؟ 😂\n\nأنا مش عايز أروح النهارده.\nGood morning")
    assert Page(render(doc)).within("label") == ["BEI", "CAI", "–"]


def test_a_hashtag_in_another_script_stays_whole(bundled):
    assert '<bdi dir="ltr">#sale 50</bdi> ' in render(bundled("ar")("بدي هيدا #sale 50 هلق"))


def test_doubt_is_marked_even_on_an_unchanged_word():
    doc = make_example(BLANK, "a b", "a b").reference
    doc[1]._.norm_score = 0.55
    assert Page(render(doc)).within("unsure") == ["b", "55%"]


WORDS = st.sampled_from(["a", "ab", "و", "بيت", ".", "<b>", "&lt;", "12", "#"])
SENTENCES = st.lists(WORDS, min_size=1, max_size=6).map(" ".join)


@given(SENTENCES, SENTENCES)
def test_the_view_reads_as_the_normalized_text(source, target):
    page = Page(render(make_example(BLANK, source, target).reference))
    shown = "".join(page.within("text", "small"))
    assert shown.replace("∅", "").replace(" ", "") == target.replace(" ", "")
    assert "∅" in shown or shown.split() == target.split()


def test_users_text_stays_text():
    doc = make_example(BLANK, f"{MARKUP} \0", f"x{MARKUP}", MARKUP).reference
    page = Page(render(doc, page=True, title=MARKUP + "\udc80"))
    assert page.within("label") == [MARKUP]
    assert page.within("title") == page.within("h1") == [MARKUP + "\ufffd"]


def test_the_view_is_bounded(bundled):
    doc = bundled("sv")("Int vet ja. " * 50)
    for docs in (doc, repeat(doc[:4]), repeat(doc[:0])):
        page = Page(render(docs, limit=100))
        assert len("".join(page.within("text", "small"))) < 130
        assert page.within("note")[-1] == "Only the first 100 characters are shown."


@pytest.mark.parametrize("docs", ["text", BLANK("text")])
def test_only_normalized_docs_are_shown(docs):
    with pytest.raises(DialnormError, match="nlp"):
        render(docs)


def test_show_command(dialnorm, tmp_path):
    path = tmp_path / "a&b.csv"
    path.write_text("id,text\n" + "1,فيك تغيرلي مقعدي؟\n" * 100, "utf-8")
    dialnorm("show", path, "-l", "ar", "-o", tmp_path / "view.html", "--limit", 36)
    page = Page((tmp_path / "view.html").read_text("utf-8"))
    assert (page.within("title"), page.within("ins")) == (["a&b.csv"], ["تغير لي"] * 2)
    assert "Only the first" in page.within("note")[-1]
    assert not Page(dialnorm("show", path, "-l", "ar", "--keep", "تغيرلي")).within("ins")
    with pytest.raises(DialnormError, match=r"ends in \.html"):
        dialnorm("show", path, "-l", "ar", "-o", path)


def test_report(dialnorm, tmp_path):
    rows = [("فيك تغيرلي مقعدي؟", "فيك تغير لي مقعدي؟", "BEI"), ("أنا مش عايز <i>", "<u>", MARKUP)]
    gold, report = tmp_path / "a&b.jsonl", tmp_path / "report.html"
    lines = (json.dumps(dict(zip(["source", "target", "dialect"], row))) for row in rows)
    gold.write_text("\n".join(lines))
    printed = dialnorm("evaluate", gold, "-l", "ar", "--against", "ar", "--report", report)
    page = Page(report.read_text("utf-8"))
    cells = " ".join(page.within("table"))
    assert page.within("title") == ["ar on a&b.jsonl"]
    assert " ".join(printed.splitlines()[1].split()) in cells
    assert f"{MARKUP} BEI CAI {MARKUP} 0 0 1 BEI 0 1 0" in cells
    assert "أنا مش عايز <i>" in "".join(page.within("table"))
    assert len(page.within("h2")) == 6


@pytest.mark.extras
def test_a_browser_puts_mixed_lines_in_reading_order(tmp_path):
    browser = shutil.which("chromium")
    if not browser:
        pytest.skip("needs Chromium")
    pairs = [
        ("@sami بدي أروح gud nite هلأ", "@sami بدي اروح good night هلق"),
        ("I tld him أنا أروح and left", "I told him انا اروح and left"),
    ]
    docs = [make_example(BLANK, *pair).reference for pair in pairs]
    probe = """<script>document.title = [...document.querySelectorAll(".text")].map(line =>
        [...line.querySelectorAll("ins")]
            .sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x)
            .map(word => word.textContent).join(" ")).join("|")</script>"""
    page = tmp_path / "view.html"
    page.write_text(render(docs, page=True) + probe, "utf-8")
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update --window-size=1200,600""".split()
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *flags, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    from_the_left = [line.split() for line in re.findall("<title>(.*?)<", shown)[0].split("|")]
    assert from_the_left == [["هلق", "good", "night", "اروح"], ["told", "اروح", "انا"]]


def test_the_report_has_the_baselines_and_marks_the_wrong_word(dialnorm, tmp_path):
    gold, found, report = (tmp_path / name for name in ("gold.csv", "found.txt", "report.html"))
    gold.write_text("source,target\n" + "ja sa ja. ok,jag sa ja. ok\n" * 5)
    found.write_text("jag sa jag. ok\n" * 5)
    dialnorm("evaluate", gold, "-p", found, "--report", report)
    html = report.read_text("utf-8")
    assert 'ja sa <b class="wrong">ja</b>. ok' in html
    assert {"Do nothing", "Most frequent, cross-validated"} <= set(Page(html).within("td"))
    assert "\nMost frequent " in dialnorm("evaluate", gold, "-p", found, "--train", gold)


def test_each_line_has_its_own_region():
    nlp = spacy.blank("ar")
    core = nlp.add_pipe("dialect_normalizer").core
    core.require_weights()
    core.identifier.add_names({"BEI": "Levant", "CAI": "Nile Basin"}, {})
    doc = nlp("فيك تغيرلي مقعدي؟\nأنا مش عايز أروح النهارده.\nGood morning")
    assert Page(render(doc)).within("region") == ["Levant", "Nile Basin"]
