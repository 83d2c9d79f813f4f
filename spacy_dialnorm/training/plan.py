"""Turns the options of `dialnorm train` into a config."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from spacy.util import load_config
from thinc.api import Config

from ..components.storage import find_model, is_model
from ..corpus.aligned import Aligned
from ..errors import DialnormError
from .recipes import EngineName, MemberName, Recipe, make_recipe

_CHECKPOINTS = 3
# Fewer steps than this are not worth interrupting to generate the dev text.
_STEPS_A_SLOW_CHECKPOINT = 100
# Less text than this only adds to a base's counts. Networks tuned on it forget more than they gain.
_LEAST_TUNING_WORDS = 2000
_ENGINE_NAMES: dict[str, Any] = {
    "spacy_dialnorm.LookupEngine": "lookup",
    "spacy_dialnorm.Seq2SeqEngine": "seq2seq",
    "spacy_dialnorm.CharNMTEngine": "char_nmt",
    "spacy_dialnorm.CopyEngine": "copy",
    "spacy_dialnorm.EnsembleEngine": "ensemble",
}


class Start(NamedTuple):
    """The engine to train, and what it starts from."""

    engine: EngineName
    member: MemberName = "edit"
    # A bundled language or a pipeline, and the settings that its normalizer was saved with.
    base: str | None = None
    settings: Mapping[str, Any] = {}
    # A Hugging Face model.
    checkpoint: str | None = None

    @property
    def generates(self) -> bool:
        return bool({self.engine, self.member} & {"seq2seq", "char_nmt"})


def choose_start(engine: EngineName | None, member: MemberName | None, base: str | None) -> Start:
    if member and engine != "ensemble":
        raise DialnormError("--member names the engine of an ensemble. Add --engine ensemble.")
    if not base or ("seq2seq" in (engine, member) and not is_model(base)):
        return Start(engine or "edit", member or "edit", checkpoint=base)
    settings = _saved_settings(find_model(base))
    outer = settings.get("engine", {})
    inner = outer.get("member", outer)
    start = Start(_name_of(outer), _name_of(inner), base, settings, inner.get("name"))
    if (engine or start.engine, member or start.member) != (start.engine, start.member):
        raise DialnormError(
            f"'{base}' is a model for the {start.engine} engine. Leave out --engine and --member "
            "to train it further, or leave out --base-model."
        )
    if start.engine == "edit":
        # It keeps its settings with its weights.
        settings.pop("engine", None)
    return start


def _saved_settings(folder: Path) -> dict[str, Any]:
    """Those of the normalizer in a pipeline's folder. A bundled model has none."""
    path = folder.with_name("config.cfg")
    components = load_config(path, interpolate=True)["components"] if path.exists() else {}
    settings = components.get(folder.name, {})
    return {key: value for key, value in settings.items() if key not in ("factory", "scorer")}


def _name_of(engine: dict[str, Any]) -> Any:
    return _ENGINE_NAMES.get(engine.get("@misc", "").rpartition(".")[0], "edit")


def make_config(
    sentences: Sequence[Aligned], lang: str, start: Start, max_steps: int | None
) -> Config:
    """With no sentences, the base only takes some corrections, which need no steps."""
    recipe = make_recipe(sentences, start.engine, start.member, start.checkpoint)
    words = sum(len(sentence.starts) for sentence in sentences)
    if start.base and not (start.generates or max_steps) and words < _LEAST_TUNING_WORDS:
        recipe = replace(recipe, steps=1, learn_rate=0.0)
    steps, checkpoints = _schedule(recipe, start, max_steps) if sentences else (1, 1)
    config = load_config(Path(__file__).with_name("default.cfg"))
    config["nlp"]["lang"] = lang
    config["components"]["dialect_normalizer"].update({"engine": recipe.engine, **start.settings})
    config["initialize"]["components"]["dialect_normalizer"]["base"] = start.base
    training = config["training"]
    training.update(max_steps=steps, eval_frequency=steps // checkpoints)
    training["batcher"]["size"] = recipe.batch_words
    training["optimizer"]["learn_rate"].update(
        initial_rate=recipe.learn_rate, warmup_steps=min(100, steps // 10)
    )
    return config


def _schedule(recipe: Recipe, start: Start, max_steps: int | None) -> tuple[int, int]:
    """The numbers of steps and of checkpoints. The last step must be a checkpoint."""
    steps = max_steps or round(recipe.steps / _CHECKPOINTS) * _CHECKPOINTS or 1
    if start.generates and steps < _CHECKPOINTS * _STEPS_A_SLOW_CHECKPOINT:
        return steps, 1
    return steps, next(count for count in range(_CHECKPOINTS, 0, -1) if steps % count == 0)
