"""Runs spaCy's training loop, with a progress bar and safe checkpoints."""

import io
from collections.abc import Callable
from typing import IO, Any

from spacy.language import DEFAULT_CONFIG, Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import fix_random_seed, registry, resolve_dot_names
from thinc.api import Config, require_gpu
from tqdm import tqdm

from ..components.loading import NORMALIZER
from ..errors import DialnormError
from .output import OutputFolder
from .plan import Start

_LOGGER = "spacy_dialnorm.Checkpoints.v1"
# For whoever trains a saved pipeline further. The schedule of its own run has ended by then.
_RESUMED_LEARN_RATE = 0.001


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            require_gpu(gpu_id)
        except ValueError as error:
            remedy = "Install CuPy, as with `pip install cupy-cuda12x`, or omit --gpu-id."
            raise DialnormError(f"{error}. {remedy}") from None


def run_training(config: Config, start: Start, output: OutputFolder, scored: bool) -> None:
    """Train a normalizer, and save the best checkpoint.

    scored: whether the dev corpus is fit to score on. Otherwise no scores are shown or saved.
    """
    if start.pipeline and start.is_saved_pipeline:
        nlp, saved = start.pipeline, start.pipeline.config.copy()
        idle = _resume(nlp, start.normalizer, config)
    else:
        nlp, idle = init_nlp(config), []
        # What is saved names no file of this one run.
        saved = nlp.config.copy()
        saved["paths"] = dict.fromkeys(saved["paths"])
        saved["initialize"]["components"][NORMALIZER]["base"] = None
        saved["training"]["optimizer"]["learn_rate"] = _RESUMED_LEARN_RATE
    scores_before = nlp.meta.get("performance", {}).items()
    of_others = {k: v for k, v in scores_before if not k.startswith(("norm_", "dialect_"))}

    def save(scores: dict[str, Any]) -> None:
        own = {key: value for key, value in scores.items() if scored and key.startswith("norm_")}
        nlp.meta["performance"] = of_others | own
        for name in idle:
            nlp.enable_pipe(name)
        output.save(nlp)

    def begin(nlp: Language, stdout: IO, stderr: IO) -> tuple[Callable, Callable]:
        nlp.config = saved
        steps = config["training"]["max_steps"]
        progress = tqdm(total=steps + 1, unit="step", disable=not scored or None)

        def log_step(info: dict[str, Any] | None) -> None:
            progress.update()
            if info and scored:
                wer = 100 * info["other_scores"]["norm_wer"]
                progress.write(f"Step {info['step']} of {steps}: dev WER {wer:.2f}", stderr)
            if info and info["score"] >= max(info["checkpoints"])[0]:
                save(info["other_scores"])
                for name in idle:
                    nlp.disable_pipe(name)

        return log_step, progress.close

    registry.loggers.register(_LOGGER, func=lambda: begin)
    nlp.config["training"]["logger"] = {"@loggers": _LOGGER}
    train(nlp, stdout=io.StringIO())
    output.finish()


def _resume(nlp: Language, name: str, config: Config) -> list[str]:
    """Make a loaded pipeline train only its normalizer `name`. Returns what was disabled."""
    ours = DEFAULT_CONFIG.merge(config).interpolate()
    # A shared encoder must run, but other components rely on its weights.
    encoders = [n for n, pipe in nlp.pipeline if name in getattr(pipe, "listening_components", ())]
    ours["training"].update(frozen_components=encoders, annotating_components=encoders)
    ours["corpora"]["train"]["share_docs"] = not encoders
    nlp.config = nlp.config.interpolate()
    nlp.config.update(training=ours["training"], corpora=ours["corpora"])
    fix_random_seed(ours["training"]["seed"])
    [corpus] = resolve_dot_names(ours, ["corpora.train"])
    pipe: Any = nlp.get_pipe(name)
    pipe.initialize(lambda: corpus(nlp), nlp=nlp, **ours["initialize"]["components"][NORMALIZER])
    return list(nlp.select_pipes(enable=[name, *encoders]))
