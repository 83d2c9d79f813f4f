"""Runs spaCy's training loop, with a progress bar and safe checkpoints."""

import io
from collections.abc import Callable
from typing import IO, Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import registry
from thinc.api import Config, require_gpu
from tqdm import tqdm

from ..errors import DialnormError
from .output import OutputFolder

_LOGGER = "spacy_dialnorm.Checkpoints.v1"


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            require_gpu(gpu_id)
        except ValueError as error:
            raise DialnormError(f"{error}. Set up spaCy for a GPU, or omit --gpu-id.") from None


def run_training(config: Config, output: OutputFolder, quiet: bool = False) -> None:
    nlp = init_nlp(config)
    # What is saved names neither temporary files nor the logger of this one run.
    saved = nlp.config.copy()
    saved["paths"] = dict.fromkeys(saved["paths"])

    def start(nlp: Language, stdout: IO, stderr: IO) -> tuple[Callable, Callable]:
        nlp.config = saved
        steps = config["training"]["max_steps"]
        progress = tqdm(total=steps + 1, unit="step", disable=quiet or None)

        def log_step(info: dict[str, Any] | None) -> None:
            progress.update()
            if info is None:
                return
            if not quiet:
                wer = 100 * info["other_scores"]["norm_wer"]
                progress.write(f"Step {info['step']} of {steps}: dev WER {wer:.2f}", stderr)
            if info["score"] >= max(info["checkpoints"])[0]:
                output.save(nlp)

        return log_step, progress.close

    registry.loggers.register(_LOGGER, func=lambda: start)
    nlp.config["training"]["logger"] = {"@loggers": _LOGGER}
    train(nlp, stdout=io.StringIO())
    output.finish()
