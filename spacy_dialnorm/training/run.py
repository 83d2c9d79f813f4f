"""Runs spaCy's training loop, with checkpoints that never leave half a pipeline in a folder."""

import hashlib
import io
import shutil
import tempfile
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import IO, Any

import srsly
from spacy.language import DEFAULT_CONFIG, Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import fix_random_seed, load_config, registry, resolve_dot_names
from thinc.api import Config, require_gpu
from tqdm import tqdm

from ..components.loading import NORMALIZER
from ..errors import DialnormError, FileError
from ..files.paths import check_outputs
from .plan import Start

# The key in meta.json that shows a pipeline to be as `dialnorm train` left it.
_CHECKSUM = "dialnorm_train_sha256"
# Releases up to 0.2.0 wrote no checksum. Only their `train` saved these paths, all empty.
_EARLIER_PATHS = dict.fromkeys("train dev word_list labelled_text vectors init_tok2vec".split())
_LOGGER = "spacy_dialnorm.Checkpoints.v1"
# For whoever trains a saved pipeline further. The schedule of its own run has ended by then.
_RESUMED_LEARN_RATE = 0.001


class OutputFolder:
    """Checkpoints go to the folder itself if it is new. An earlier result of `dialnorm train`
    stays there until training has ended, while the checkpoints wait beside it.

    inputs: the files and folders that training reads, which must not be replaced.
    """

    def __init__(self, path: Path, inputs: Iterable[Path | str | None] = ()) -> None:
        self.path = self.checkpoint = path.resolve()
        self.has_checkpoint = False
        if (path / "meta.json").exists() and (path / "config.cfg").exists():
            check_outputs([path / "meta.json", *_pipeline_files(path)], inputs)
            if not _is_ours(path):
                problem = (
                    "`dialnorm train` did not make this pipeline, or it has changed since. "
                    "Choose another --output."
                )
                raise FileError(path, None, problem)
            names = (f"{self.path.name}-unfinished-{number}" for number in count(1))
            self.checkpoint = next(p for p in map(self.path.with_name, names) if not p.exists())
        elif self.path.exists() and (self.path.is_file() or any(self.path.iterdir())):
            raise FileError(path, None, "this exists and is no pipeline. Choose another --output.")
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def save(self, nlp: Language) -> None:
        with tempfile.TemporaryDirectory(dir=self.path.parent, prefix=".dialnorm-") as scratch:
            draft = Path(scratch, "pipeline")
            nlp.to_disk(draft)
            srsly.write_json(draft / "meta.json", nlp.meta | {_CHECKSUM: _checksum(draft)})
            _swap(draft, self.checkpoint)
        self.has_checkpoint = True

    def finish(self) -> None:
        if self.checkpoint != self.path:
            _swap(self.checkpoint, self.path)


def _pipeline_files(folder: Path) -> list[Path]:
    """Those that saving a pipeline writes, but for meta.json, which users edit."""
    names = "config.cfg", "tokenizer", "vocab", *_meta(folder).get("components", ())
    found = (file for name in names for file in [folder / name, *(folder / name).rglob("*")])
    return sorted(file for file in found if file.is_file() and not file.name.startswith("."))


def _meta(folder: Path) -> dict:
    try:
        return dict(srsly.read_json(folder / "meta.json"))  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return {}


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in _pipeline_files(folder):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _is_ours(folder: Path) -> bool:
    meta = _meta(folder)
    if _CHECKSUM in meta:
        return meta[_CHECKSUM] == _checksum(folder)
    is_alone = meta.get("components") == ["dialect_normalizer"]
    return is_alone and load_config(folder / "config.cfg").get("paths") == _EARLIER_PATHS


def _swap(new: Path, place: Path) -> None:
    """Move a folder into place, keeping whatever else the user had put there."""
    if not place.exists():
        new.rename(place)
        return
    earlier = _meta(place).get("components", ())
    for entry in place.iterdir():
        if not (new / entry.name).exists() and entry.name not in earlier:
            (shutil.copytree if entry.is_dir() else shutil.copy2)(entry, new / entry.name)
    attic = Path(tempfile.mkdtemp(dir=place.parent, prefix=f"{place.name}-earlier-"))
    try:
        place.rename(attic / place.name)
        new.rename(place)
    finally:
        if not place.exists():
            (attic / place.name).rename(place)
        shutil.rmtree(attic)


def use_gpu(gpu_id: int) -> None:
    """Train on the GPU with this number, or for -1 on the CPU."""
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
