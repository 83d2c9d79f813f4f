"""Model files, and the models that come with the package."""

import zlib
from pathlib import Path
from typing import Any

import srsly

from ..errors import DialnormError, FileError

FORMAT_VERSION = 3
BUNDLED = Path(__file__).parent.parent / "models"
SUFFIX = ".bin"
# Anything larger is a network's weights, which compress slowly and hardly at all.
_MOST_COMPRESSED_BYTES = 64 * 2**20


def pack(data: Any) -> bytes:
    content = srsly.msgpack_dumps({"format": FORMAT_VERSION, "data": data})
    large = len(content) > _MOST_COMPRESSED_BYTES
    return zlib.compress(content, zlib.Z_NO_COMPRESSION if large else zlib.Z_DEFAULT_COMPRESSION)


def unpack(content: bytes, name: Path | str) -> Any:
    try:
        stored = srsly.msgpack_loads(zlib.decompress(content))
    except (zlib.error, ValueError) as error:
        raise FileError(name, None, "the model is damaged. Copy or train it again.") from error
    if stored["format"] > FORMAT_VERSION:
        raise FileError(name, None, "a newer release saved this model. Upgrade spacy-dialnorm.")
    return stored["data"]


def read_identifier(folder: Path) -> Any:
    """The identifier that was saved in a component's folder, or in a pipeline's."""
    name = f"identifier{SUFFIX}"
    for path in [*folder.glob(name), *sorted(folder.glob(f"*/{name}"))]:
        return unpack(path.read_bytes(), path)
    raise FileError(folder, None, f"no {name} here. Give the folder of a trained pipeline.")


def bundled_languages() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/engine{SUFFIX}"))


def no_model_error(lang: str) -> DialnormError:
    return DialnormError(
        f"There is no dialect model for the language '{lang}'. Models for the edit engine are "
        f"bundled for: {', '.join(bundled_languages())}. Train your own from a file of pairs with "
        f"`dialnorm train PAIRS --lang {lang} --output DIR`, and open it with `spacy.load(DIR)`."
    )


def _saved_engines(name: str) -> list[Path]:
    return sorted(Path(name).glob(f"*/engine{SUFFIX}"))


def is_model(name: str) -> bool:
    return name in bundled_languages() or bool(_saved_engines(name))


def find_model(name: str) -> Path:
    """The folder of model files for a bundled language, or inside a saved pipeline."""
    if name in bundled_languages():
        return BUNDLED / name
    found = _saved_engines(name)
    if not found:
        raise DialnormError(
            f"'{name}' is neither a bundled model ({', '.join(bundled_languages())}) "
            "nor the folder of a pipeline with a dialect_normalizer. "
            "A Hugging Face model needs the seq2seq engine."
        )
    return found[0].parent
