"""Opens the spaCy pipeline that does the tagging, and stores it."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

import spacy
from spacy.attrs import NORM, ORTH
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DialnormError

BUNDLED = Path(__file__).with_name("bundled")


def bundled_tagger(lang: str) -> Path | None:
    """The folder of the tagger that comes with the package for a language, if there is one."""
    return BUNDLED / lang if (BUNDLED / lang / "config.cfg").is_file() else None


def open_pipeline(name: str | Path, exclude: Iterable[str] = ()) -> Language:
    """The pipeline of a package or a folder, without the components in `exclude`."""
    try:
        return spacy.load(name, exclude=list(exclude))
    except OSError as error:
        download = f"`python -m spacy download {name if str(name).isidentifier() else 'NAME'}`"
        raise DialnormError(
            f"dialect_tagger cannot open the pipeline '{name}'. Give the folder of a saved "
            f"pipeline, or the name of one that is installed, as by {download}."
        ) from error


def import_code(name: object) -> None:
    """A packaged pipeline may register its own components, which a saved copy needs too."""
    if isinstance(name, str) and name.isidentifier() and spacy.util.is_package(name):
        import_module(name)


def pack_pipeline(nlp: Language) -> bytes:
    """An archive of its folder. By spaCy's `from_bytes`, an entity ruler loses its phrases."""
    content = BytesIO()
    with TemporaryDirectory() as folder, ZipFile(content, "w") as archive:
        nlp.to_disk(folder)
        for path in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
            archive.writestr(ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
    return content.getvalue()


def unpack_pipeline(content: bytes) -> Language:
    """The pipeline that `pack_pipeline` stored."""
    with TemporaryDirectory() as folder, ZipFile(BytesIO(content)) as archive:
        archive.extractall(folder)
        return spacy.load(folder)


def tokenizer_norms(nlp: Language) -> dict[str, str]:
    """The norms that the tokenizer gives to abbreviations, and that its tagger has learned."""
    rules: Mapping[str, Sequence[dict]] = getattr(nlp.tokenizer, "rules", None) or {}
    return {
        first[ORTH]: first[NORM] for first, *rest in rules.values() if NORM in first and not rest
    }


def check_tokens(tagged: Doc, count: int) -> None:
    """Raise unless the tagged doc still has the `count` tokens that it was made with."""
    if len(tagged) != count:
        raise DialnormError(
            "The pipeline of dialect_tagger merges or splits tokens, so its annotations cannot be "
            "copied back. Name that component, such as merge_entities, in the `exclude` setting, "
            "and add it after dialect_tagger."
        )
