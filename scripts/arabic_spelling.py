"""Corrupts correct CODA as careless writers do."""

import random
import re

# A pattern, its replacement, the share of writers who have the habit, and how often they follow it.
HABITS = [
    (r"ة$", "ه", 0.55, 0.9),
    (r"(?<=..)ه$", "ة", 0.06, 0.4),
    (r"(?<=...)وا$", "و", 0.6, 0.9),
    (r"ى$", "ي", 0.12, 0.8),
    (r"ى$", "ا", 0.1, 0.5),
    (r"ي$", "ى", 0.08, 0.8),
    (r"^(و?)ا(?!ل)", r"\1أ", 0.25, 0.4),
    (r"^(و?)ا(?!ل)", r"\1إ", 0.1, 0.15),
    (r"[آأ]", "ا", 0.5, 0.8),
    (r"ئ", "ي", 0.1, 0.5),
    (r"ؤ", "و", 0.1, 0.5),
    (r"(?<=ا)ء$", "", 0.15, 0.5),
    (r"(?<=.)([اوي])(?=.?$)", r"\1\1", 0.25, 0.06),
    (r"(?<=..)(.)$", r"\1\1", 0.1, 0.1),
    (r"(?<=^.)(.)", r"\1\1", 0.05, 0.05),
]
LEVANT_HABITS = [
    (r"ث", "ت", 0.6, 0.6),
    (r"ث", "س", 0.1, 0.4),
    (r"ذ", "ز", 0.3, 0.6),
    (r"ذ", "د", 0.3, 0.4),
    (r"ظ", "ز", 0.15, 0.5),
    (r"ظ", "ض", 0.15, 0.4),
    (r"^ق", "أ", 0.08, 0.5),
    (r"(?<=.)ق", "ئ", 0.06, 0.5),
    (r"(?<=..[^اوي])(?<!لل)ه$", "و", 0.65, 0.8),
    (r"(?<=...)ها$", "ا", 0.2, 0.6),
    (r"(?<=...)ك$", "كي", 0.2, 0.15),
    (r"(?<=..)(ه|ك)ن$", r"\1ون", 0.1, 0.8),
    (r"(?<=..)هن$", "ن", 0.5, 0.8),
    (r"(?<=..[^ي])ة$", "ي", 0.1, 0.3),
    (r"^([بعه])ال", r"\1ل", 0.1, 0.6),
]
DIALECT_HABITS = {
    "BEI": LEVANT_HABITS,
    "CAI": LEVANT_HABITS[:5] + [(r"(?<=..[^اوي])(?<!لل)ه$", "و", 0.25, 0.6)],
    "DOH": [("ظ", "ض", 0.15, 0.6), ("ض", "ظ", 0.1, 0.6), ("ق", "گ", 0.05, 0.4)],
    "RAB": [*LEVANT_HABITS[0:4:3], LEVANT_HABITS[8], ("ة$", "ا", 0.2, 0.6), ("^ال", "ل", 0.3, 0.5)],
    "TUN": [LEVANT_HABITS[8], ("ة$", "ا", 0.2, 0.5), ("ض", "ظ", 0.2, 0.5)],
}
# Words that are joined to the next one, and to the one before.
PROCLITIC = re.compile(r"(?:و?ما|يا|و?عم|لا) $")
INDIRECT_OBJECT = re.compile(r"ل(?:ي|ك|ه|ها|نا|كم|كن|هم|هن) ?$")
# Clitics that are written apart.
ATTACHED = re.compile(r"[وعبفه](?=ال\w{3})|هال(?=\w{3})")
CLITIC_SPELLINGS = {"ه": ["هل"], "ع": ["ع", "ع", "عل"], "هال": ["هال", "هل"]}
JOINS, OBJECT_JOINS, RUNS_ON, PARTS = 0.3, 0.7, 0.006, 0.15


class CarelessWriter:
    """One writer, with habits drawn from those of a dialect."""

    def __init__(self, dialect: str, rng: random.Random) -> None:
        self._rng = rng
        habits = DIALECT_HABITS.get(dialect, []) + HABITS
        self._habits = [(old, new, rate) for old, new, share, rate in habits if self._chance(share)]
        self._joins, self._parts = self._chance(JOINS), self._chance(PARTS)

    def _chance(self, share: float) -> bool:
        return self._rng.random() < share

    def word(self, norm: str) -> str:
        for old, new, rate in self._habits:
            if self._chance(rate):
                norm = re.sub(old, new, norm)
        return norm

    def write(self, norms: list[str]) -> list[tuple[str, str]]:
        """Words with their norms, from norms. Each has its trailing space."""
        pairs: list[tuple[str, str]] = []
        for norm in norms:
            bare = norm.rstrip()
            word = self.word(bare) + norm[len(bare) :] if bare.isalpha() else norm
            if pairs and bare.isalpha() and self._runs_into(pairs[-1][1], norm):
                before, its_norm = pairs.pop()
                word, norm = before.rstrip().replace("وا", "و") + word, its_norm + norm
            elif self._parts and (cut := ATTACHED.match(word)) and norm.startswith(cut[0]):
                spelled = self._rng.choice(CLITIC_SPELLINGS.get(cut[0], [cut[0]]))
                pairs.append((spelled + " ", cut[0]))
                word, norm = word[cut.end() :], norm[cut.end() :]
            pairs.append((word, norm))
        return pairs

    def _runs_into(self, before: str, norm: str) -> bool:
        if not (before.endswith(" ") and before[:-1].isalpha()):
            return False
        if INDIRECT_OBJECT.match(norm) and not before.startswith("ال"):
            return self._chance(OBJECT_JOINS)
        return self._joins if PROCLITIC.match(before) else self._chance(RUNS_ON)
