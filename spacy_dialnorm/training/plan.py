"""Plans a run of `dialnorm train`: its start, its training and dev sentences, and its config."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.util import is_package, load_config
from thinc.api import Config

from ..components.loading import NORMALIZER, load_pipeline
from ..core.storage import bundled_folder, find_model, is_model
from ..corpus.aligned import Aligned
from ..errors import DialnormError
from .recipes import Recipe, make_recipe

_CHECKPOINTS = 3
# Fewer steps than this are not worth interrupting to generate the dev text.
_STEPS_A_SLOW_CHECKPOINT = 100
# Less text than this only adds to a base's counts. Networks tuned on it forget more than they gain.
_LEAST_TUNING_WORDS = 2000

# The recipe for each kind of engine that has another name than its kind.
_RECIPE_OF_KIND = {"listening_edit": "edit"}
MOST_HELD_OUT_WORDS = 20_000
_DEV_SHARE = 0.1
_LONGEST_SENTENCE = 100


class Start(NamedTuple):
    """The engine to train, and what it starts from."""

    engine: str
    # The engine of an ensemble's models, or else the same.
    member: str = "edit"
    # A bundled language or a pipeline's folder, and the same loaded.
    base: str | None = None
    pipeline: Language | None = None
    # A Hugging Face model.
    checkpoint: str | None = None

    @property
    def generates(self) -> bool:
        return self.member in ("seq2seq", "char_nmt")

    @property
    def is_saved_pipeline(self) -> bool:
        return bool(self.base) and not bundled_folder(str(self.base))

    @property
    def normalizer(self) -> str:
        """The name of the component to train."""
        return find_model(str(self.base)).name if self.is_saved_pipeline else NORMALIZER


def choose_start(engine: str | None, member: str | None, base: str | None) -> Start:
    """From the options --engine, --member and --base-model."""
    if member and engine != "ensemble":
        raise DialnormError("--member names the engine of an ensemble. Add --engine ensemble.")
    if base and not is_model(base) and is_package(base):
        base = str(load_pipeline(None, base).path)
    own = "edit" if engine in (None, "ensemble") else str(engine)
    if not base or ("seq2seq" in (engine, member) and not is_model(base)):
        return Start(engine or "edit", member or own, checkpoint=base)
    find_model(base)
    start = Start("edit", base=base)
    nlp = load_pipeline(None, base) if start.is_saved_pipeline else load_pipeline(base, None)
    pipe: Any = nlp.get_pipe(start.normalizer)
    kind = pipe.engine.kind.removesuffix(" ensemble")
    own = _RECIPE_OF_KIND.get(kind, kind)
    outer = nlp.get_pipe_config(pipe.name)["engine"]
    checkpoint = outer.get("member", outer).get("name")
    start = Start(own if kind == pipe.engine.kind else "ensemble", own, base, nlp, checkpoint)
    if (engine or start.engine, member or start.member) != (start.engine, start.member):
        raise DialnormError(
            f"'{base}' is a model for the {start.engine} engine. Leave out --engine and --member "
            "to train it further, or leave out --base-model."
        )
    return start


def make_config(
    sentences: Sequence[Aligned], lang: str, start: Start, max_steps: int | None
) -> Config:
    """With no sentences, the base only takes some corrections, which need no steps."""
    is_new = not start.is_saved_pipeline
    recipe = make_recipe(sentences, start.engine, start.member, start.checkpoint, is_new)
    words = sum(len(sentence.starts) for sentence in sentences)
    if start.base and start.member == "edit" and not max_steps and words < _LEAST_TUNING_WORDS:
        recipe = replace(recipe, steps=1, learn_rate=0.0)
    steps, checkpoints = _schedule(recipe, start, max_steps) if sentences else (1, 1)
    config = load_config(Path(__file__).with_name("default.cfg"))
    config["nlp"]["lang"] = lang
    config["components"][NORMALIZER]["engine"] = recipe.engine
    config["initialize"]["components"][NORMALIZER]["base"] = start.base
    training = config["training"]
    training.update(max_steps=steps, eval_frequency=steps // checkpoints)
    training["batcher"]["size"] = recipe.batch_words
    training["optimizer"]["learn_rate"].update(
        initial_rate=recipe.learn_rate, warmup_steps=min(100, steps // 10), total_steps=steps
    )
    return config


def _schedule(recipe: Recipe, start: Start, max_steps: int | None) -> tuple[int, int]:
    """The numbers of steps and of checkpoints. The last step must be a checkpoint."""
    steps = max_steps or round(recipe.steps / _CHECKPOINTS) * _CHECKPOINTS or 1
    if start.generates and steps < _CHECKPOINTS * _STEPS_A_SLOW_CHECKPOINT:
        return steps, 1
    return steps, next(count for count in range(_CHECKPOINTS, 0, -1) if steps % count == 0)


def shorten(sentences: Sequence[Aligned]) -> list[Aligned]:
    """Cut up what is too long for a sentence, such as a word list with no blank lines."""
    return [
        part
        for each in sentences
        for part in (
            each.cut(each.by_word().starts[::_LONGEST_SENTENCE])
            if len(each.starts) > 2 * _LONGEST_SENTENCE
            else [each]
        )
    ]


def split(
    sentences: Sequence[Aligned], most_words: int, most_share: float = _DEV_SHARE
) -> tuple[list[Aligned], list[Aligned]]:
    """The rest, and a seeded random sample within both limits. Both keep their order."""
    words = sum(len(sentence.starts) for sentence in sentences)
    count = max(1, round(min(most_share, most_words / max(words, 1)) * len(sentences)))
    chosen = set(random.Random(0).sample(range(len(sentences)), count))
    rest = [sentence for index, sentence in enumerate(sentences) if index not in chosen]
    return rest, [sentences[index] for index in sorted(chosen)]
