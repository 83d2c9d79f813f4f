"""Tagged sentences, as each language's tagger and its test sets have them."""

import csv
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from spacy_dialnorm.files.lines import read_lines
from spacy_dialnorm.tagging.arabic.camel_tagger import UPOS_OF_CAMEL
from spacy_dialnorm.tagging.parts import Part, main_part

from .. import ASSETS
from ..prepare_nb import utterances
from ..resources import lebanese_dev, without_marks


class Tagged(NamedTuple):
    text: str
    # None where a word is not scored.
    tag: str | None
    space: bool = True
    norm: str | None = None
    lemma: str = ""


Sentence = list[Tagged]
FORM, UPOS, XPOS, MISC = 1, 3, 4, 9
STTS_BY_UPOS = {
    "ADJ": "ADJA ADJD",
    "ADP": "APPO APPR APPRART APZR PTKVZ",
    "ADV": "ADV PAV PWAV",
    "AUX": "VAFIN VAIMP VAINF VAPP VMFIN VMIMP VMINF VMPP",
    "CCONJ": "KOKOM KON",
    "DET": "ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT",
    "INTJ": "ITJ",
    "NOUN": "NN",
    "NUM": "CARD",
    "PART": "PTKA PTKANT PTKINF PTKNEG PTKZU",
    "PRON": "PDS PIS PPER PPOSS PRELS PRF PWS",
    "PROPN": "NE",
    "PUNCT": "$( $, $.",
    "SCONJ": "KOUI KOUS",
    "VERB": "VVFIN VVIMP VVINF VVIZU VVPP",
}
UPOS_OF_STTS = {tag: pos for pos, tags in STTS_BY_UPOS.items() for tag in tags.split()}
# The Arabic corpora do not agree on these distinctions. PADT has X for most names.
ARABIC_CLASSES = {"AUX": "VERB", "CCONJ": "CONJ", "SCONJ": "CONJ", "PROPN": "NOUN", "X": "NOUN"}
UPOS_OF_QCRI = {
    **{tag: tag for tag in ("ADJ", "ADV", "DET", "NOUN", "NUM", "PART", "PRON")},
    **dict.fromkeys(("FUT_PART", "NEG_PART", "PROG_PART"), "PART"),
    **{"CONJ": "CCONJ", "PREP": "ADP", "PUNC": "PUNCT", "V": "VERB"},
}
TWEET_GROUPS = "egy", "glf", "lev", "mgr"
PROCLITICS = frozenset("وفبلكس")
ENCLITICS = frozenset("ه ها هم هما هن ك كما كم كن ي ني نا".split())
# Hesitations, broken-off words and punctuation.
NDC_NON_WORDS = {"nol", "pause", "ufullst", "clb"}


def conll(path: Path) -> Iterator[list[list[str]]]:
    for filled, lines in groupby(read_lines(path), bool):
        if filled:
            yield [line.split("\t") for line in lines if not line.startswith("#")]


def treebank(path: Path, column: int) -> list[Sentence]:
    """A multiword token, such as German `im`, takes the tag of its first word."""
    sentences = []
    for rows in conll(path):
        words, covered = [], 0
        for row, following in zip(rows, [*rows[1:], rows[-1]]):
            first, _, last = row[0].partition("-")
            if first.isdigit() and int(first) > covered:
                covered = int(last or first)
                tag = (following if last else row)[column]
                words.append(Tagged(row[FORM], tag, "SpaceAfter=No" not in row[MISC]))
        sentences.append(words)
    return sentences


def noah(genre: str) -> list[Sentence]:
    return [
        [Tagged(word.text.strip(), word.attrib["pos"].rstrip("+")) for word in words if word.text]
        for words in ElementTree.parse(ASSETS / f"noah/{genre}.xml").iter("s")
    ]


def norwegian_standard() -> tuple[list[Sentence], list[Sentence]]:
    """Two thirds to train on, and the third that the normalizer has not seen either."""
    sentences = treebank(ASSETS / "ud-no_bokmaal/no_bokmaal-ud-dev.conllu", XPOS)
    cut = 2 * (len(sentences) // 3)
    return sentences[:cut], sentences[cut:]


def norwegian_dialects() -> Iterator[Sentence]:
    """The informants' utterances, with the tags of the treebank words that their norms match."""
    informants = set(read_lines(ASSETS / "norwegian_treebank_speakers.txt"))
    for path in sorted((ASSETS / "ndc-treebank").glob("*.conll")):
        rows = [row for rows in conll(path) for row in rows if row[3] != "pause"]
        said = list(utterances(ASSETS / f"ndc-aligned/aligned/{path.stem}.vrt"))
        norms = [norm for _, pairs in said for _, norm in pairs]
        matcher = SequenceMatcher(None, norms, [row[FORM] for row in rows], autojunk=False)
        tags: list[str | None] = [None] * len(norms)
        for here, there, size in matcher.get_matching_blocks():
            found = (row[3] for row in rows[there : there + size])
            tags[here : here + size] = [None if tag in NDC_NON_WORDS else tag for tag in found]
        remaining = iter(tags)
        for speaker, pairs in said:
            sentence = [
                Tagged(word, tag, True, norm.replace("_", " "))
                for (word, norm), tag in zip(pairs, remaining)
                if word
            ]
            if speaker in informants and any(word.tag for word in sentence):
                yield sentence


def _written_word(text: str, tags: Iterable[str]) -> Tagged:
    """An Arabic word with the tag of its stem."""
    parts = [Part("", tag, *[""] * 5) for tag in tags]
    if not parts:
        return Tagged(text, None)
    tag = parts[main_part(parts)].pos
    return Tagged(text, ARABIC_CLASSES.get(tag, tag))


def _join_clitics(rows: list[list[str]], joins: list[bool]) -> Sentence:
    """`joins` says of each row but the last whether the next is in the same written word."""
    words, text, tags = [], "", []
    for row, joined in zip(rows, [*joins, False]):
        form = without_marks(row[FORM]).replace("ٱ", "ا") or row[FORM]
        if text[-1:] == "ل" and form.startswith("ال"):
            form = form[1:]
        elif text[-1:] in ("ة", "ى"):
            text = text[:-1] + ("ت" if text[-1] == "ة" else "ي")
        text += form
        tags.append({"CONJ": "CCONJ"}.get(row[UPOS], row[UPOS]))
        if not joined:
            words.append(_written_word(text, tags))
            text, tags = "", []
    return words


def arabic_standard(split: str) -> list[Sentence]:
    """PADT does not mark which tokens were written together, so their forms must tell."""
    sentences = []
    for rows in conll(ASSETS / f"ud-ar_padt/ar-ud-{split}.conllu"):
        forms = [without_marks(row[FORM]) for row in rows]
        joins = [
            (form in PROCLITICS and following[:1].isalpha())
            or (following in ENCLITICS and row[XPOS].startswith("SP"))
            for form, following, row in zip(forms, forms[1:], rows[1:])
        ]
        sentences.append(_join_clitics(rows, joins))
    return sentences


def south_levantine() -> Iterator[Sentence]:
    for rows in conll(ASSETS / "ud-ajp_madar/ajp_madar-ud-test.conllu"):
        joins = [
            "SpaceAfter=No" in row[MISC] and "PUNCT" not in (row[UPOS], following[UPOS])
            for row, following in zip(rows, rows[1:])
        ]
        yield _join_clitics(rows, joins)


def tweets(group: str) -> Iterator[Sentence]:
    """Hashtags, mentions, URLs, emoticons and foreign words are not scored."""
    lines = read_lines(ASSETS / f"qcri-pos/seg_plus_pos_{group}.txt")
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    for _, tweet in groupby(rows, lambda row: row["SentID"]):
        yield [
            _written_word(
                row["Word"], (UPOS_OF_QCRI[t] for t in row["POS"].split("+") if t in UPOS_OF_QCRI)
            )
            for row in tweet
            if row["Word"] and row["Word"] != "EOS"
        ]


def lebanese() -> Iterator[Sentence]:
    """Posts as written, with their CODA and the stems' lemmas. Punctuation is not scored."""
    for post in lebanese_dev():
        sentence = []
        for text, norm, segments in zip(post["raw"], post["coda"], post["segments"]):
            parts = [
                Part(each["text"], tag, "", "", without_marks(each["lemma"]).strip(), "", "")
                for each in segments
                if (tag := UPOS_OF_CAMEL.get(each["pos"].lower(), "X")) != "PUNCT"
            ]
            stem = parts[main_part(parts)] if parts else Part(*[""] * 7)
            sentence.append(Tagged(text.strip(), stem.pos or None, True, norm.strip(), stem.lemma))
        yield [word for word in sentence if word.text]


def swedish_standard(split: str) -> list[Sentence]:
    return treebank(ASSETS / f"ud-sv_talbanken/sv_talbanken-ud-{split}.conllu", UPOS)
