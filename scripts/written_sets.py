"""The public development sets of written dialect, and the measures that are taken on them."""

import csv
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from spacy_dialnorm.text.arabic import plain_alefs

from . import ASSETS
from .resources import lebanese_dev, without_marks

Pair = tuple[str, str]
Splitter = Callable[[str], list[str]]
# A translation goes word for word if it has as many words, and is this similar.
LEAST_SIMILARITY = 0.75
INDIRECT_OBJECTS = {"ل" + pronoun for pronoun in "ي ك ج ه ها نا كم كن هم هن".split()}
ARABIC_VARIANTS = {"انو": "انه", "يللي": "يلي"}


def latin_words(text: str) -> list[str]:
    """Case, ß and punctuation do not count."""
    return re.findall(r"\w+", text.casefold())


def arabic_words(text: str) -> list[str]:
    """Neither do the choices on which CODA corpora differ from each other."""
    plain = plain_alefs(without_marks(text).replace("ـ", ""))
    words: list[str] = []
    for word in re.findall(r"\w+", re.sub(r"(\w)\1\1+", r"\1\1", plain)):
        if words and (words[-1] == "و" or word in INDIRECT_OBJECTS):
            words[-1] += word
        else:
            words.append(word)
    return [ARABIC_VARIANTS.get(word, word) for word in words]


def is_close(pair: Pair) -> bool:
    source, target = map(latin_words, pair)
    similarity = Levenshtein.normalized_similarity(" ".join(source), " ".join(target))
    return len(source) == len(target) and similarity >= LEAST_SIMILARITY


def lebanese_posts() -> list[Pair]:
    return [(" ".join(post["raw"]), " ".join(post["coda"])) for post in lebanese_dev()]


def swissdial() -> list[Pair]:
    """None without the archive, which needs a password to fetch."""
    if not (path := ASSETS / "swissdial/dev.zip").exists():
        return []
    archive = zipfile.Path(path, "data/topics/")
    dialect, standard = (
        csv.DictReader(
            (archive / f"swissdial_dev_{side}.tsv").read_text(encoding="utf-8").splitlines(),
            delimiter="\t",
            quoting=csv.QUOTE_NONE,
        )
        for side in ("dial", "deu")
    )
    targets = {row["ID"]: row["Text"] for row in standard}
    return list(filter(is_close, ((row["Text"], targets[row["ID"]]) for row in dialect)))


def xsid_commands(name: str) -> Iterator[dict[str, str]]:
    for block in (ASSETS / f"xsid/{name}.valid.conll").read_text(encoding="utf-8").split("\n\n"):
        if fields := dict(re.findall(r"(?m)^# (\w+) = (.*)", block)):
            yield fields


def norwegian_commands() -> list[Pair]:
    commands = [(each["id"].split("/")[0], each) for each in xsid_commands("no")]
    targets = {number: each["text"] for number, each in commands if each["dialect"] == "B"}
    pairs = ((each["text"], targets[number]) for number, each in commands if each["dialect"] != "B")
    return list(filter(is_close, pairs))


DEVELOPMENT_SETS = {"ar": lebanese_posts, "de": swissdial, "nb": norwegian_commands}


def written_scores(lang: str, pairs: Sequence[Pair], outputs: Sequence[str]) -> dict[str, float]:
    """WER before and after, and the share of the words that were right which no longer are."""
    split = arabic_words if lang == "ar" else latin_words
    total = before = after = right = broken = 0
    for (source, target), output in zip(pairs, outputs, strict=True):
        wanted = split(target)
        old, new = (Levenshtein.editops(split(text), wanted) for text in (source, output))
        was_wrong, is_wrong = ({op.dest_pos for op in e if op.tag != "delete"} for e in (old, new))
        total, before, after = total + len(wanted), before + len(old), after + len(new)
        right, broken = right + len(wanted) - len(was_wrong), broken + len(is_wrong - was_wrong)
    return {"do_nothing_wer": before / total, "wer": after / total, "broken": broken / right}
