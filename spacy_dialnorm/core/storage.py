"""Model files, and the models that come with the package."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import srsly

from ..errors import DialnormError, FileError

FORMAT_VERSION = 3
BUNDLED = Path(__file__).parent.parent / "models"
SUFFIX = ".bin"
# Anything larger is a network's weights, which compress slowly and hardly at all.
_MOST_COMPRESSED_BYTES = 64 * 2**20
# Other codes for the dialects of a bundled language.
_SYNONYMS = {"gsw": "de", "no": "nb"}
_ADVICE = {"nn": "Use 'nb': it normalizes to Bokmål, and leaves Nynorsk alone by default. "}


class Stored(NamedTuple):
    """A model file's data, the format version that it was saved in, and its name."""

    data: Any
    version: int
    source: Path | str

    def error(self, problem: str) -> FileError:
        """An error that names the file."""
        return FileError(self.source, None, problem)


@contextmanager
def reading(source: Path | str) -> Iterator[None]:
    """Data of the wrong shape fails in many ways, which all mean the same to a user."""
    try:
        yield
    except DialnormError:
        raise
    except (zlib.error, AttributeError, LookupError, TypeError, ValueError) as error:
        problem = "the model is damaged, or is for another component. Copy or train it again."
        raise FileError(source, None, problem) from error


def pack(data: Any) -> bytes:
    """The content of a model file for plain data and arrays."""
    content = srsly.msgpack_dumps({"format": FORMAT_VERSION, "data": data})
    large = len(content) > _MOST_COMPRESSED_BYTES
    return zlib.compress(content, zlib.Z_NO_COMPRESSION if large else zlib.Z_DEFAULT_COMPRESSION)


def unpack(content: bytes, source: Path | str) -> Stored:
    """The inverse of `pack`. Errors name `source`."""
    with reading(source):
        stored = srsly.msgpack_loads(zlib.decompress(content))
        if stored["format"] > FORMAT_VERSION:
            problem = "a newer release saved this model. Upgrade spacy-dialnorm."
            raise FileError(source, None, problem)
        return Stored(stored["data"], stored["format"], source)


def read_parts(folder: Path, parts: Iterable[str]) -> dict[str, Stored]:
    """The model file of each part, from a component's folder."""
    files = {part: folder / (part + SUFFIX) for part in parts}
    for file in files.values():
        if not file.is_file():
            raise FileError(file, None, "the model lacks this file. Copy its whole folder.")
    return {part: unpack(file.read_bytes(), file) for part, file in files.items()}


def read_identifier(folder: Path) -> Stored:
    """The identifier that was saved in a component's folder, or in a pipeline's."""
    name = f"identifier{SUFFIX}"
    for path in [*folder.glob(name), *sorted(folder.glob(f"*/{name}"))]:
        return unpack(path.read_bytes(), path)
    raise FileError(folder, None, f"no {name} here. Give the folder of a trained pipeline.")


def shortlists_name(fingerprint: str) -> str:
    """The name of the file with the ready-made shortlists of a bundled engine."""
    return f"shortlists-{fingerprint}{SUFFIX}"


def read_shortlists(fingerprint: str) -> Stored | None:
    """Those that ship for an engine, which may be a saved copy of a bundled one."""
    path = next(BUNDLED.glob(f"*/{shortlists_name(fingerprint)}"), None)
    return unpack(path.read_bytes(), path) if path else None


def bundled_languages() -> list[str]:
    """The codes of the languages that have a bundled model."""
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/engine{SUFFIX}"))


def bundled_folder(lang: str) -> Path | None:
    """The folder of the bundled model for a language code, if there is one."""
    code = _SYNONYMS.get(lang, lang)
    return BUNDLED / code if code in bundled_languages() else None


def bundled_language(lang: str) -> str:
    """The language of the bundled model for a code, such as de for gsw. Raises if there is none."""
    if folder := bundled_folder(lang):
        return folder.name
    raise no_model_error(lang)


def no_model_error(lang: str) -> DialnormError:
    """The error for a language that has no bundled model."""
    return DialnormError(
        f"There is no dialect model for the language '{lang}'. {_ADVICE.get(lang, '')}Models for "
        f"the edit engine are bundled for: {', '.join(bundled_languages())}. Train your own from a "
        f"file of pairs with `dialnorm train PAIRS --lang {lang} --output DIR`, and open it with "
        "`spacy.load(DIR)`."
    )


def _saved_models(name: str) -> list[Path]:
    if folder := bundled_folder(name):
        return [folder]
    return [path.parent for path in sorted(Path(name).glob(f"*/engine{SUFFIX}"))]


def is_model(name: str) -> bool:
    """Whether `find_model` finds anything."""
    return bool(_saved_models(name))


def find_model(name: str) -> Path:
    """The folder of model files for a bundled language, or inside a saved pipeline."""
    if not (found := _saved_models(name)):
        raise DialnormError(
            f"'{name}' is neither a bundled model ({', '.join(bundled_languages())}) "
            "nor the folder of a pipeline with a dialect_normalizer. "
            "A Hugging Face model needs the seq2seq engine."
        )
    return found[0]
