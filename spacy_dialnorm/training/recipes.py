"""For each engine: its settings and its schedule, sized to a corpus."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..corpus.aligned import Aligned
from ..engines.neural.arabic_controls import LABEL, control_texts
from ..labels import LEFT_ALONE, UNNAMED

MemberName = Literal["edit", "lookup", "bigram_lookup", "seq2seq", "char_nmt", "copy"]
EngineName = Literal["edit", "lookup", "bigram_lookup", "seq2seq", "char_nmt", "copy", "ensemble"]

_TAGGED_WORDS_A_STEP = 128
# Past this many distinct pairs, a corpus can feed a wider network.
_LARGE = 40_000
_REPLAY_BATCH_WORDS, _MOST_REPLAY_STEPS = 20, 6000


@dataclass(frozen=True)
class Recipe:
    engine: dict[str, Any]
    steps: int = 1
    batch_words: int = 450
    learn_rate: float = 0.008


class Corpus:
    """What the recipes need to know of the training sentences."""

    def __init__(self, sentences: Sequence[Aligned]) -> None:
        self.pairs = Counter(
            (word.strip(), piece.strip())
            for sentence in sentences
            for word, piece in zip(sentence.source_pieces(), sentence.pieces)
        )
        labels = {sentence.dialect or UNNAMED for sentence in sentences}
        self.dialects = sorted(labels - {UNNAMED, *LEFT_ALONE})
        self.is_large = len(self.pairs) > _LARGE
        changed = sum(n for (word, norm), n in self.pairs.items() if word.lower() != norm.lower())
        # As in social media: most words are right, which leaves the tagger few changes to learn.
        self.is_noisy = not self.is_large and 2 * changed < self.pairs.total()


def _within(least: int, steps: float, most: int) -> int:
    return round(min(max(steps, least), most))


def _edit(corpus: Corpus, checkpoint: str | None) -> Recipe:
    large = corpus.is_large
    engine = {
        "@misc": "spacy_dialnorm.EditEngine.v1",
        "networks": 2,
        "folds": 4,
        "model": {"@architectures": "spacy_dialnorm.CharTagger.v1", "width": 96 if large else 64},
    }
    if corpus.is_noisy:
        # Changes are scarce, so the rankers need those of every fold.
        engine |= {"speller": True, "networks": 3, "folds": 3}
    # The tagger skips most occurrences of frequent words.
    tagged = sum(count**0.3 for count in corpus.pairs.values())
    passes = 10 if corpus.is_noisy else 20
    steps = _within(300, passes * tagged / _TAGGED_WORDS_A_STEP, 9000)
    words_a_tagged_word = corpus.pairs.total() / tagged if tagged else 1
    return Recipe(engine, steps, round(_TAGGED_WORDS_A_STEP * words_a_tagged_word))


def _edit_by_replay(corpus: Corpus, checkpoint: str | None) -> Recipe:
    """Most of a large corpus is frequent words, which the tagger skips. Replay spares reading them
    over and over. One held-out fifth is plenty for the rankers."""
    recipe = _edit(corpus, checkpoint)
    if not corpus.is_large:
        return recipe
    engine = recipe.engine | {"networks": 1, "folds": 5, "replay": _TAGGED_WORDS_A_STEP}
    return Recipe(engine, min(recipe.steps, _MOST_REPLAY_STEPS), _REPLAY_BATCH_WORDS)


def _char_nmt(corpus: Corpus, checkpoint: str | None) -> Recipe:
    engine = {"@misc": "spacy_dialnorm.CharNMTEngine.v1", "width": 256 if corpus.is_large else 128}
    steps = _within(900, 8 * corpus.pairs.total() / 128, 30_000)
    return Recipe(engine, steps, 128, 0.006)


def _seq2seq(corpus: Corpus, checkpoint: str | None) -> Recipe:
    engine: dict[str, Any] = {"@misc": "spacy_dialnorm.Seq2SeqEngine.v1", "name": checkpoint}
    if checkpoint is None:
        # A small network learns faster from a few words at a time.
        steps = _within(1500, 8 * corpus.pairs.total() / 96, 30_000)
        return Recipe(engine | {"max_length": 48}, steps, 96, 0.003)
    if set(corpus.dialects) - control_texts(None, checkpoint).keys():
        engine["control"] = LABEL
    steps = _within(300, 10 * corpus.pairs.total() / 128, 30_000)
    return Recipe(engine, steps, 128, 0.0001)


_RECIPES: dict[str, Callable[[Corpus, str | None], Recipe]] = {
    "edit": _edit_by_replay,
    "lookup": lambda *_: Recipe({"@misc": "spacy_dialnorm.LookupEngine.v1"}),
    "bigram_lookup": lambda *_: Recipe({"@misc": "spacy_dialnorm.BigramLookupEngine.v1"}),
    "seq2seq": _seq2seq,
    "char_nmt": _char_nmt,
    "copy": lambda *_: Recipe({"@misc": "spacy_dialnorm.CopyEngine.v1"}),
}


def make_recipe(
    sentences: Sequence[Aligned],
    engine: str,
    member: str,
    checkpoint: str | None,
    is_new: bool = True,
) -> Recipe:
    """The recipe for an engine. One that has none, as a user's own, gets the schedule of `edit`.

    member: the engine of an ensemble's models.
    checkpoint: the Hugging Face model that seq2seq starts from.
    is_new: whether the engine gets the recipe's settings. A saved pipeline keeps its own.
    """
    corpus, recipes = Corpus(sentences), _RECIPES if is_new else _RECIPES | {"edit": _edit}
    if engine != "ensemble":
        return recipes.get(engine, _edit)(corpus, checkpoint)
    # Each member is sized to an average dialect, and gets its share of every batch.
    count = min(len(corpus.dialects), len(sentences)) or 1
    share = Corpus(sentences[::count])
    # A speller in each member would hold the word list again.
    share.dialects, share.is_noisy = [], False
    recipe = recipes.get(member, _edit)(share, checkpoint)
    ensemble = {"@misc": "spacy_dialnorm.EnsembleEngine.v1", "member": recipe.engine}
    return replace(recipe, engine=ensemble, batch_words=recipe.batch_words * count)
