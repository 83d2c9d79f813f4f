"""A lexicon of CODA: the words of a list that the open lexicons' stems and CODA's affixes make."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from spacy_dialnorm.files.lines import read_lines

from . import ASSETS
from .resources import without_marks

NOMINAL, PERFECT, IMPERFECT, COMMAND, OTHER = "N", "P", "I", "C", "X"
BUCKWALTER = str.maketrans(
    "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYy{", "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىيا", "aiuo~FNK`_"
)
# The hamza of an alef that starts a word, or its stem after the article or a preposition.
INITIAL_HAMZA = re.compile(r"\b((?:[وف]?(?:[بفكعه]?ال|لل|[بل](?=[أإ]\w{3}))|و(?=[أإ]\w\w))?)[أإٱ]")
ENTRY = re.compile(
    r"textbf\{\\foreignlanguage\{arabic\}\{([^}]*)\}\}|textsc\{([a-z]+)|\[([pic])\.\]"
)
EXAMPLES = re.compile(r"أمثلة\}\}\}: ([^}]*)\}")
PRONOUNS = "ي ك ج ه ها نا كم كن هم هن".split()
OBJECTS = ["ني", *PRONOUNS[1:]]
CONJUNCTIONS = ["", "و", "ف"]
ARTICLES = "ال بال عال هال فال كال لل بهال لهال".split()
TENSES = ["", *"بحهكغل"]


def as_coda(text: str) -> str:
    """Standard spelling without vowels, and without the hamzas that CODA leaves out."""
    return INITIAL_HAMZA.sub(r"\1ا", without_marks(text).replace("ـ", ""))


def maknuune_lines() -> Iterator[str]:
    for path in sorted((ASSETS / "maknuune").glob("*.tex")):
        yield from read_lines(path)


def example_sentences() -> Iterator[str]:
    """Maknuune's examples, which are loosely CODA."""
    for examples in (found for line in maknuune_lines() for found in EXAMPLES.findall(line)):
        yield from (as_coda(text.strip("\\ ")) for text in examples.split(r"$\bullet$"))


def _stems() -> Iterator[tuple[str, str]]:
    for line in maknuune_lines():
        form, kind = "", NOMINAL
        for written, name, aspect in ENTRY.findall(line):
            if name and name != "ph":
                kind = NOMINAL if name in ("noun", "adj") else "" if name == "verb" else OTHER
            form = as_coda(written) or form
            if aspect:
                yield form[aspect == "i" :], aspect.upper()
            elif kind and (name or written and kind == NOMINAL and "textsc{verb}" not in line):
                yield form, kind
    for name in ("afb", "arz"):
        for row in (line.split("\t") for line in read_lines(ASSETS / f"unimorph-{name}" / name)):
            if len(row) == 3:
                lemma, form, features = row
                is_verb = features.startswith("V")
                yield as_coda(lemma), PERFECT if is_verb else NOMINAL
                yield as_coda(form).removeprefix("ال"), OTHER if is_verb else NOMINAL
    kinds = {"PV": PERFECT, "IV": IMPERFECT, "CV": COMMAND, "LEX": NOMINAL}
    for path in sorted((ASSETS / "camel-morph").glob("*.csv")):
        for entry in csv.DictReader(read_lines(path)):
            kind, form = kinds[path.stem.split("-")[-1]], entry["FORM"].translate(BUCKWALTER)
            yield form if kind == IMPERFECT else as_coda(form), kind


def _affixes() -> Iterator[tuple[str, str, str, str]]:
    """A kind of stem, a prefix, a suffix, and the class of the word that they make."""
    for prefix in ["", *"بلعف", *ARTICLES]:
        state = "def" if prefix in ARTICLES else "indef"
        for ending in ("", "ة", "ات", "ين", "ي", "ية", "يين", "تين", "ا"):
            yield NOMINAL, prefix, ending, f"N {state} {ending[-1:]}"
        for ending in ("", "ت", "ات", "ي") if state == "indef" else ():
            yield from ((NOMINAL, prefix, ending + pronoun, "N owned") for pronoun in PRONOUNS)
    people = [("", "", "ت", "تي", "توا", "نا", "وا", "يت", "ينا"), ("", "ي", "وا", "ون", "ين")]
    verbs = [(PERFECT, "", people[0]), (COMMAND, "", people[1][:3])]
    verbs += [(IMPERFECT, tense + person, people[1]) for tense in TENSES for person in "ايتن"]
    for kind, prefix, endings in [*verbs, (IMPERFECT, "من", ("",))]:
        for ending in endings:
            yield kind, prefix, ending, f"{kind} {prefix[-1:]} {ending == 'وا'}"
            for pronoun in [*OBJECTS, "ش"]:
                yield kind, prefix, ending.replace("وا", "و") + pronoun, f"{kind} object"
    yield from ((OTHER, "", pronoun, OTHER) for pronoun in ["", *PRONOUNS])


def word_classes(words: Iterable[str]) -> dict[str, str]:
    """The class of each word that can be built, by its analysis with the longest stem."""
    stems = defaultdict(set)
    for stem, kind in _stems():
        stems[stem].add(kind)
        if stem.endswith("ة"):
            stems[stem[:-1] + "ت"].add("bound")
            stems[stem[:-1] + "ات"].add(kind)
    affixes: dict[str, dict[str, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for kind, prefix, suffix, name in _affixes():
        for start in (conjunction + prefix for conjunction in CONJUNCTIONS):
            affixes[start][suffix].append((kind, name))
            if kind == NOMINAL and suffix in PRONOUNS:
                affixes[start][suffix].append(("bound", name))
    classes = {}
    for word in words:
        analyses = [
            (end - start, name + " f" * word.endswith("ة"))
            for start in range(6)
            if (suffixes := affixes.get(word[:start]))
            for end in range(max(start + 2, len(word) - 5), len(word) + 1)
            for kind, name in suffixes.get(word[end:], ())
            if kind in stems.get(word[start:end], ())
        ]
        if analyses:
            classes[word] = max(analyses)[1]
    return classes
