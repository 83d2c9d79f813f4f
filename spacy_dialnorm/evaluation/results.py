"""Everything that is measured of one system on one corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from ..corpus.aligned import Aligned, split_words
from .measures import (
    TRIALS,
    Counts,
    GoldEdits,
    as_in_gold,
    by_dialect,
    count_norms,
    norm_measures,
    paired_test,
    summarize,
)
from .mistakes import Kind, Outcome, character_edits, find_outcomes

ALL = "All"


@dataclass
class Evaluation:
    """The scores and the errors of one system's output.

    gold, predicted: the same sentences, with their right and their predicted norms.
    gold_edits: each sentence's edits by each annotator, in place of the gold alignment's.
    other_references: more normalizations of the same sentences, each a whole corpus.
    """

    gold: Sequence[Aligned]
    predicted: Sequence[Aligned]
    gold_edits: GoldEdits | None = None
    other_references: Sequence[Sequence[Aligned]] = ()

    @cached_property
    def _counts(self) -> list[Counts]:
        return count_norms(self.gold, self.predicted, self.gold_edits, self.other_references)

    @cached_property
    def _outcomes(self) -> list[list[Outcome]]:
        sentences = zip(self.predicted, self.gold, *self.other_references, strict=True)
        return [list(find_outcomes(*versions)) for versions in sentences]

    @property
    def _dialects(self) -> list[str | None]:
        return [sentence.dialect for sentence in self.gold]

    def scores(self) -> dict[str, Any]:
        """Those of `score_norms`, and chrF."""
        scores = summarize(self._counts, self._dialects, norm_measures, "norm_")
        texts = [
            [" ".join(split_words(sentence.target)) for sentence in versions]
            for versions in zip(self.predicted, self.gold, *self.other_references)
        ]
        for dialect, some in by_dialect(texts, self._dialects).items():
            scores["norm_per_type"][dialect]["chrf"] = _chrf(some)
        return scores | {"norm_chrf": _chrf(texts)}

    def p_values(self, other: "Evaluation", trials: int = TRIALS, seed: int = 0) -> dict[str, Any]:
        """How likely chance alone is to set two systems as far apart, by each measure but chrF."""
        found = paired_test(self._counts, other._counts, norm_measures, trials, seed)
        return {f"norm_{key}": value for key, value in found.items()}

    def error_kinds(self) -> dict[str, int]:
        """How many errors there are of each kind."""
        kinds = Counter(outcome.kind for outcome in chain(*self._outcomes))
        return {kind.value: kinds[kind] for kind in Kind}

    def commonest_errors(self, most: int = 20, offsets: bool = False) -> list[dict[str, Any]]:
        """Each with its kind, its count, and the first sentence that has it.

        offsets: add the `start` and the `end` of the error in that sentence.
        """
        counts: Counter[Outcome] = Counter()
        examples: dict[Outcome, dict[str, Any]] = {}
        for outcomes in self._outcomes:
            sentence, start = " ".join(outcome.source for outcome in outcomes), 0
            for outcome in outcomes:
                if outcome.output != outcome.reference:
                    counts[error := outcome.trimmed()] += 1
                    place = {"start": start, "end": start + len(error.source)} if offsets else {}
                    examples.setdefault(error, {"sentence": sentence} | place)
                start += len(outcome.source) + 1
        return [
            error._asdict() | {"kind": str(error.kind), "count": count} | examples[error]
            for error, count in counts.most_common(most)
        ]

    def character_edits(self, most: int = 10) -> dict[str, list[dict[str, Any]]]:
        """For each dialect, the references' commonest edits, and how many the system made."""
        groups = by_dialect(self._outcomes, self._dialects) or {ALL: self._outcomes}
        return {name: _commonest_edits(chain(*some), most) for name, some in groups.items()}

    def confusion(self) -> dict[str, dict[str, int]]:
        """For each gold dialect, how often each label was predicted. No dialect is ""."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for gold, guess in as_in_gold(zip(self._dialects, (s.dialect for s in self.predicted))):
            counts[gold][guess or ""] += 1
        return {gold: dict(counts[gold]) for gold in sorted(counts)}


def _chrf(texts: Sequence[Sequence[str]]) -> float:
    """From each sentence's hypothesis and references."""
    from sacrebleu.metrics import CHRF  # Slow to import, and training does without.

    hypotheses, *references = zip(*texts)
    return CHRF().corpus_score(hypotheses, references).score / 100


def _commonest_edits(outcomes: Iterable[Outcome], most: int) -> list[dict[str, Any]]:
    wanted: Counter[tuple[str, str]] = Counter()
    made: Counter[tuple[str, str]] = Counter()
    for source, reference, output in outcomes:
        if reference != source:
            edits = Counter(character_edits(source, reference))
            wanted.update(edit[1:] for edit in edits.elements())
            shared = edits & Counter(character_edits(source, output))
            made.update(edit[1:] for edit in shared.elements())
    return [
        {"from": old, "to": new, "count": count, "made": made[old, new]}
        for (old, new), count in wanted.most_common(most)
    ]
