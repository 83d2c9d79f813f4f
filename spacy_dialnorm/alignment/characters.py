"""Aligns the characters of word pairs, and counts what each character tends to become."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

_ROUNDS = 3
_MOST_COST_PAIRS = 6000
# Costs are whole numbers, so that ties are exact and always break the same way.
_COST_SCALE = 10
_UNSEEN_COST = 120
_MOST_RULE_PAIRS = 30_000
_MIN_CONTEXT_COUNT = 4


class CharacterAligner:
    """Edit-distance alignment whose costs come from a few rounds of aligning and counting."""

    def __init__(self, pairs: Sequence[tuple[str, str]] = ()) -> None:
        self._costs: dict[tuple[str, str], int] = {}
        self._changes: dict[str, dict[str, int]] = {}
        sample = pairs[:: 1 + len(pairs) // _MOST_COST_PAIRS]
        for _ in range(_ROUNDS):
            edits = Counter(edit for pair in sample for edit in self._edits(*pair))
            totals: Counter[str] = Counter()
            for (source, _target), count in edits.items():
                totals[source] += count
            # An insertion could have come at any place.
            totals[""] = edits.total()
            self._costs = {
                edit: round(_COST_SCALE * math.log((totals[edit[0]] + 1) / count))
                for edit, count in edits.items()
            }
            self._changes.clear()

    def align(self, source: str, target: str) -> list[str]:
        """What stands before the word, then what each character becomes. It joins to `target`."""
        pieces = [""]
        for old, new in self._edits(source, target):
            if old:
                pieces.append(new)
            else:
                pieces[-1] += new
        return pieces

    def _changes_of(self, old: str) -> dict[str, int]:
        """The cost of turning a character into each other that it has become."""
        if old not in self._changes:
            seen = {new: cost for (source, new), cost in self._costs.items() if source == old}
            self._changes[old] = {old: 0} | seen
        return self._changes[old]

    def _edits(self, source: str, target: str) -> list[tuple[str, str]]:
        if source == target:
            return list(zip(source, target))
        cost = self._costs.get
        insertions = [cost(("", new), _UNSEEN_COST) for new in target]
        table = [[0]]
        for insertion in insertions:
            table[0].append(table[0][-1] + insertion)
        for old in source:
            above, deletion = table[-1], cost((old, ""), _UNSEEN_COST)
            changes, row = self._changes_of(old), [least := above[0] + deletion]
            for diagonal, up, new, insertion in zip(above, above[1:], target, insertions):
                # Comparisons are much faster than calls of `min`.
                least += insertion
                if (other := up + deletion) < least:
                    least = other
                if (other := diagonal + changes.get(new, _UNSEEN_COST)) < least:
                    least = other
                row.append(least)
            table.append(row)
        edits = []
        i, j = len(source), len(target)
        while i or j:
            if j and table[i][j] == table[i][j - 1] + insertions[j - 1]:
                edit = "", target[j - 1]
            elif i and table[i][j] == table[i - 1][j] + cost((source[i - 1], ""), _UNSEEN_COST):
                edit = source[i - 1], ""
            else:
                edit = source[i - 1], target[j - 1]
            edits.append(edit)
            i, j = i - len(edit[0]), j - len(edit[1])
        return edits[::-1]


def _contexts(word: str) -> Iterator[tuple[str, ...]]:
    """For the start of the word and for each character: its contexts, the narrowest first."""
    padded = f"^^{word}$"
    for index in range(1, len(padded) - 1):
        before, here, after = padded[index - 1], padded[index], padded[index + 1]
        yield before + here + after, here + after, here


class SoundRules:
    """What each character tends to become, given its neighbours."""

    def __init__(self, pairs: Sequence[tuple[str, str]] = ()) -> None:
        pairs = pairs[:: 1 + len(pairs) // _MOST_RULE_PAIRS]
        aligner = CharacterAligner(pairs)
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for source, target in pairs:
            for contexts, piece in zip(_contexts(source), aligner.align(source, target)):
                for context in contexts:
                    counts[context][piece] += 1
        self._outcomes: dict[str, tuple[tuple[str, ...], tuple[int, ...]]] = {}
        for context, outcomes in counts.items():
            if outcomes.total() >= _MIN_CONTEXT_COUNT:
                pieces, weights = zip(*outcomes.most_common())
                self._outcomes[context] = pieces, weights

    def rewrite(self, word: str, rng: random.Random | None = None) -> str:
        """The likeliest respelling of a word, or a random one if `rng` is given."""
        output = []
        for piece, contexts in zip(("", *word), _contexts(word)):
            for context in contexts:
                if context in self._outcomes:
                    pieces, weights = self._outcomes[context]
                    piece = rng.choices(pieces, weights)[0] if rng else pieces[0]
                    break
            output.append(piece)
        return "".join(output)
