"""Puts checkpoints in place, so that no folder ever holds half a pipeline."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.util import load_config

from ..errors import FileError
from ..files.paths import check_outputs

# The key in meta.json that shows a pipeline to be as `dialnorm train` left it.
_CHECKSUM = "dialnorm_train_sha256"
# Releases up to 0.2.0 wrote no checksum. Only their `train` saved these paths, all empty.
_EARLIER_PATHS = dict.fromkeys("train dev word_list labelled_text vectors init_tok2vec".split())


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
