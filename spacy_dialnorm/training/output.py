"""Puts checkpoints in place, so that no folder ever holds half a pipeline."""

import shutil
import tempfile
from itertools import count
from pathlib import Path

from spacy.language import Language

from ..errors import FileError


class OutputFolder:
    """Checkpoints go to the folder itself if it is new. An earlier pipeline stays there until
    training has ended, while the checkpoints wait beside it."""

    def __init__(self, path: Path) -> None:
        self.path = self.checkpoint = path.resolve()
        self.has_checkpoint = False
        if (self.path / "meta.json").exists() and (self.path / "config.cfg").exists():
            names = (f"{self.path.name}-unfinished-{number}" for number in count(1))
            self.checkpoint = next(p for p in map(self.path.with_name, names) if not p.exists())
        elif self.path.exists() and (self.path.is_file() or any(self.path.iterdir())):
            raise FileError(path, None, "this exists and is no pipeline. Choose another --output.")
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def save(self, nlp: Language) -> None:
        with tempfile.TemporaryDirectory(dir=self.path.parent, prefix=".dialnorm-") as scratch:
            draft = Path(scratch, "pipeline")
            nlp.to_disk(draft)
            _swap(draft, self.checkpoint)
        self.has_checkpoint = True

    def finish(self) -> None:
        if self.checkpoint != self.path:
            _swap(self.checkpoint, self.path)


def _swap(new: Path, place: Path) -> None:
    """Move a folder into place, keeping whatever else the user had put there."""
    if not place.exists():
        new.rename(place)
        return
    for entry in place.iterdir():
        if not (new / entry.name).exists():
            (shutil.copytree if entry.is_dir() else shutil.copy2)(entry, new / entry.name)
    attic = Path(tempfile.mkdtemp(dir=place.parent, prefix=f"{place.name}-earlier-"))
    try:
        place.rename(attic / place.name)
        new.rename(place)
    finally:
        if not place.exists():
            (attic / place.name).rename(place)
        shutil.rmtree(attic)
