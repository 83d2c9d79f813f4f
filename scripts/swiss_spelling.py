"""Respells standard German as writers of Swiss German do.

Frequent and irregular words come from a list. The others go by their parts and by the regular
sound correspondences. Each writer then has habits of their own, by dialect and by taste.
"""

import random
from collections.abc import Iterator, Mapping, Sequence

import regex

from spacy_dialnorm.files.lines import read_lines

from . import ASSETS

NOUN, VERB, ADJECTIVE = "noun", "verb", "adjective"
VOWEL = "[aeiouäöüy]"
# The vowel between the parts of a compound.
LINK = r"(?<=..[^aeiouäöü])e(?=[^aeiouäöülnr].{3})"
# A pattern, its replacement, and the share of writers who have the habit.
HABITS = [
    (r"(?<=..)st", "scht", 0.6),
    (r"^(g|b|ver|uf|us|a|aa|vor)?s(?=[pt])", r"\1sch", 0.15),
    (r"ii", "y", 0.2),
    (r"aa(?!$)", "oo", 0.3),
    (r"(?<=[aeoäöü])h(?=[lmnr])", "", 0.1),
    (r"([aeoäöü])h(?=[lmnr])", r"\1\1", 0.25),
    (r"([aiouü])\1", r"\1", 0.5),
    (r"ie(?=[lbdgs])", "i", 0.4),
    (r"ei", "äi", 0.12),
    (r"ei", "ai", 0.1),
    (r"au", "ou", 0.25),
    (r"[eä]u", "öi", 0.3),
    (r"(?<=[aeiäöü])ll?(?![aeiouäöül])|(?<=[aäeo])ll", "u", 0.15),
    (r"(?<=[aiu])nd(?=e|$)", "ng", 0.07),
    (r"(?<=..[^aeiouäöü])e$", "ä", 0.1),
    (r"(?<=..[^aeiouäöü])e$", "a", 0.03),
    (r"(?<=[uüi])e", "ä", 0.05),
    (r"lich", "lech", 0.25),
    (r"lich", "lig", 0.08),
    (r"lich$", "li", 0.2),
    (r"ck|(?<=[nr])k", "gg", 0.12),
    (r"^t(?=[aeiouäöür])", "d", 0.08),
    (r"^ch", "k", 0.05),
    (r"(?<![aeiouäöü])u(?=[^aeiouäöü]{2})", "o", 0.06),
    (r"ü(?=[^eü])", "ö", 0.06),
    (r"ü", "i", 0.05),
    (r"ö", "e", 0.05),
    (r"(?<![aeiouäöü])i(?=[^aeiouäöü]{2})", "e", 0.04),
    (r"^p(?=[aeiouäöülr])", "b", 0.05),
    (r"([lmn])\1", r"\1", 0.12),
    (r"tz", "z", 0.08),
    (r"ä(?=r)", "è", 0.04),
    (r"^be(?=[^aeiour])", "bi", 0.05),
    (rf"(?<=^[^aeiouäöü]+)([aeoö])(?=[bdglmnrs]({VOWEL}|$))", r"\1\1", 0.15),
    (r"(?<=[^aeiouäöü])([aou])(?=[lnrt]$)", r"\1\1", 0.1),
]
# Habits that go together, with the share of writers who have them.
REGIONAL_HABITS = [
    # Graubünden
    (0.13, [(r"(?<=[uüi])e", "a"), (r"(?<=.[^aeiouäöü])[eä]$", "a"), (r"^ch", "k"), (LINK, "a")]),
    # Wallis
    (
        0.13,
        [
            (r"(?<=..[^aeiouäöü])e[dt]$", "unt"),
            (r"(?<=..[^aeiouäöü])e$", "u"),
            (LINK, "u"),
            (r"ü", "i"),
            (r"ö", "e"),
            (r"uu|u(?=e)", "ü"),
            (r"(?<=[aeiu])nd(?=e)", "n"),
        ],
    ),
    # Luzern and Aargau
    (
        0.2,
        [
            (r"(?<![aeiouäöü])i(?=[^aeiouäöüg])", "e"),
            (r"(?<![aeiouäöü])u(?=[^aeiouäöü])", "o"),
            (r"ü(?=[^eü])", "ö"),
        ],
    ),
    # Elsewhere
    (0.44, []),
    # The north-east
    (0.1, [(r"^ver", "vo"), (r"aa", "oo"), (r"(?<=.[^aeiouäöü])e$", "ä"), (LINK, "ä")]),
]
PARTICLES = {
    "ab": "ab",
    "an": "aa a",
    "auf": "uf uuf",
    "aus": "us uus",
    "bei": "bii",
    "durch": "dure dur düre",
    "ein": "ii",
    "fest": "fest",
    "heim": "hei",
    "her": "här her",
    "heraus": "use",
    "herum": "ume",
    "herunter": "abe",
    "hin": "hii ane",
    "hinein": "ine",
    "mit": "mit",
    "nach": "naach naa nache",
    "über": "über",
    "um": "um",
    "un": "un",
    "unter": "under unter",
    "vor": "vor",
    "weg": "wäg weg",
    "weiter": "wiiter",
    "wieder": "wider",
    "zu": "zue",
    "zurück": "zrugg",
    "zusammen": "zäme zämme",
}
# The first pattern that matches gives the ending. A choice that is repeated is likelier.
ENDINGS = {
    NOUN: [
        ("ungen$", "ige"),
        ("ung$", "ig"),
        ("innen$", "inne"),
        ("(?<=er)in$", "in i ere"),
        ("(?<=...)(chen|lein)$", "li che"),
        ("(?<=e[lr])n$", "- e"),
        ("(?<=..[^aeiouäöü]|au|eu)en$", "e e e e -"),
        ("(?<=..[^aeiouäöü])e$", "- - e e i"),
    ],
    VERB: [
        ("eln$", "le le led"),
        ("ern$", "ere ere ered"),
        ("elt$", "let"),
        ("(?<=..[^i])ert$", "eret"),
        ("igt$", "igt iget"),
        ("en$", "e e e e ed ed et"),
        ("(?<=[^aeious])e?st$", "sch"),
        ("(?<=[^et])t$", "t t t t et"),
        ("(?<=[^t])e$", "- e"),
    ],
    ADJECTIVE: [
        ("(?<=..)enen$", "ene ne nige"),
        ("en$", "e"),
        ("es$", "s s es"),
        ("er$", "er er e"),
        ("e$", "i i i - e"),
    ],
}
# How often a writer takes a listed spelling, follows a habit, and changes a listed stem.
LISTED, CONSISTENT, REGULAR = 0.93, 0.8, 0.85
SHORTEST_PART = 4


def read_table(name: str) -> Iterator[list[str]]:
    return (line.split("\t") for line in read_lines(ASSETS / f"swiss_german_{name}.tsv")[1:])


class Speller:
    """`classes` has the class of each common word, by its lowercase form with ss for ß."""

    def __init__(self, classes: Mapping[str, str], rng: random.Random) -> None:
        self.listed = {norm: spellings.split() for norm, spellings in read_table("words")}
        self.classes, self._rng = classes, rng
        self._stems = [
            (regex.compile("|".join(stems.split())), old, new)
            for old, new, stems in read_table("stems")
        ]
        self._all_habits = [(regex.compile(old), new, share) for old, new, share in HABITS]
        self._habits: list[tuple[regex.Pattern, str]] = []
        self._regional: list[tuple[regex.Pattern, str]] = []

    def next_writer(self) -> None:
        self._habits = [(old, new) for old, new, share in self._all_habits if self._chance(share)]
        shares = [share for share, _ in REGIONAL_HABITS]
        ((_, region),) = self._rng.choices(REGIONAL_HABITS, shares)
        self._regional = [(regex.compile(old), new) for old, new in region]

    def respell(self, norm: str) -> str:
        """Names and rare words stay as they are."""
        if norm in self.listed and (" " in norm or self._chance(LISTED)):
            spellings = self.listed[norm]
            (word,) = self._rng.choices(spellings, [n**-1.5 for n in range(1, len(spellings) + 1)])
            return self.with_habits(word)
        # A compound is of the class of its last part. A short one may be the end of a name.
        tails = (norm[cut:] for cut in range(3, len(norm) - SHORTEST_PART))
        kind = next(filter(None, map(self.classes.get, (norm, *tails))), None)
        if not kind or len(norm) < SHORTEST_PART:
            return norm
        return self.with_habits(self._by_parts(norm, kind))

    def with_clitic(self, norm: str) -> tuple[str, str]:
        """A word written together with a pronoun after it, or with an article or zu before it."""
        word = self.respell(norm)
        if self.classes.get(norm) != VERB:
            clitic, its_norm = self._rng.choice([("d", "die"), ("s", "das")])
            return clitic + word, f"{its_norm} {norm}"
        if norm.endswith("n"):
            return "z" + word, f"zu {norm}"
        if norm.endswith("e"):
            return word.rstrip("eä") + "i", f"{norm} ich"
        return word + self._pick("s s 's"), f"{norm} es"

    def with_habits(self, word: str) -> str:
        # Short words are listed in most of their spellings, and more would only collide.
        for old, new in self._habits * (len(word) > SHORTEST_PART) + self._regional:
            if self._chance(CONSISTENT):
                word = old.sub(new, word)
        return word

    def _chance(self, share: float) -> bool:
        return self._rng.random() < share

    def _pick(self, choices: str | Sequence[str]) -> str:
        return self._rng.choice(choices.split() if isinstance(choices, str) else choices).strip("-")

    def _part(self, norm: str, kind: str) -> str:
        if self.classes.get(norm) == kind and norm in self.listed and self._chance(REGULAR):
            return self._pick(self.listed[norm][:3])
        return self._by_parts(norm, kind)

    def _by_parts(self, norm: str, kind: str) -> str:
        for cut in range(len(norm) - SHORTEST_PART, 1, -1):
            head, tail = norm[:cut], norm[cut:]
            if head in PARTICLES:
                if kind == VERB and tail.startswith("zu") and tail[2:] in self.classes:
                    return self._pick(PARTICLES[head]) + "z" + self._part(tail[2:], kind)
                if tail in self.classes or head in ("auf", "aus", "ein"):
                    return self._pick(PARTICLES[head]) + self._part(tail, kind)
        for cut in range(SHORTEST_PART, len(norm) - SHORTEST_PART + 1):
            head, tail = norm[:cut], norm[cut:]
            is_word = head in self.classes or head.removesuffix("s") in self.classes
            if is_word and self.classes.get(tail) == kind != VERB:
                head = regex.sub("(?<=..)en$", "e", regex.sub("ungs$", "igs", head))
                return self._sounds(head) + self._part(tail, kind)
        for pattern, choices in ENDINGS[kind]:
            if ending := regex.search(pattern, norm):
                return self._sounds(norm[: ending.start()]) + self._pick(choices)
        return self._sounds(norm)

    def _sounds(self, word: str) -> str:
        for stems, old, new in self._stems:
            if self._chance(REGULAR):
                word = stems.sub(lambda stem: stem[0].replace(old, new, 1), word)  # noqa: B023
        if regex.match(rf"ge(?![il]\b|[hbg]$|gen|ist|ld|rn|st$).*{VOWEL}", word) and self._chance(
            0.9
        ):
            # The prefix loses its vowel, and then merges with a stop.
            stop = word[2] in "bdgkptz"
            word = (
                self._pick("- - - " + word[2] if word[2] in "bdg" else "-" if stop else "g")
                + word[2:]
            )
        elif regex.match("be[sh]", word) and self._chance(0.5):
            word = "b" + word[2:]
        return word
