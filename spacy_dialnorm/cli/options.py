"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..core.storage import bundled_folder
from ..corpus.resources import read_replacements
from ..errors import DialnormError
from ..files.lines import stream_lines, tidy

if TYPE_CHECKING:
    from spacy.language import Language

Lang = Annotated[
    str | None, Option("--lang", "-l", help="Language of a bundled model: ar, de, nb or sv.")
]
Model = Annotated[str | None, Option("--model", "-m", help="Folder or package of a pipeline.")]
Target = Annotated[
    Path | None, Option(help="The normalized text, if the corpus is two parallel files.")
]
SourceColumn = Annotated[str | None, Option(help="Name or number of the dialect text's column.")]
TargetColumn = Annotated[str | None, Option(help="Name or number of the normalization's column.")]
DialectColumn = Annotated[str | None, Option(help="Name or number of the dialect label's column.")]
Column = Annotated[
    str | None, Option("--column", "-c", help="Name or number of the text's column in a table.")
]
Encoding = Annotated[str, Option(help="Of the input, such as utf-16, cp1252 or cp1256.")]


def control(metavar: str | None, help: str, *names: str, **limits: Any) -> Any:
    """An option that the help lists among the user overrides."""
    return Option(
        *names, metavar=metavar, help=help, rich_help_panel="Control", show_default=False, **limits
    )


Dialect = Annotated[str | None, control("LABEL", "The text's dialect, region or country code.")]
Keep = Annotated[list[str] | None, control("WORD", "A word to leave as it is. Repeatable.")]
KeepFile = Annotated[Path | None, control("FILE", "A file of such words.")]
KeepPattern = Annotated[
    list[str] | None,
    control("REGEX", "A regular expression for text to leave as it is. Repeatable."),
]
Replacements = Annotated[
    Path | None, control("FILE", "A table of words and what they must become.")
]
MinScore = Annotated[
    float | None, control("SCORE", "Leave a word as it is below this confidence.", min=0.0, max=1.0)
]
AllDialect = Annotated[
    bool, control(None, "Normalize even sentences that look standard or foreign.", "--all-dialect")
]


def normalizer_settings(
    keep: list[str] | None = None,
    keep_file: Path | None = None,
    keep_pattern: list[str] | None = None,
    replacements: Path | None = None,
    min_score: float | None = None,
    all_dialect: bool = False,
    alternatives: int | None = None,
) -> dict[str, Any]:
    """The settings for the normalizer, of those options that were given."""
    listed = filter(None, map(tidy, stream_lines(keep_file))) if keep_file else ()
    settings = {
        "keep": [*(keep or ()), *listed] or None,
        "keep_patterns": keep_pattern or None,
        "replacements": read_replacements(replacements) if replacements else None,
        "min_score": min_score,
        "keep_standard": False if all_dialect else None,
        "alternatives": alternatives,
    }
    return {name: value for name, value in settings.items() if value is not None}


def blank(lang: str) -> "Language":
    """A pipeline that has only the tokenizer of a language."""
    import spacy

    try:
        return spacy.blank(folder.name if (folder := bundled_folder(lang)) else lang)
    except ImportError as error:
        raise DialnormError(
            f"spaCy cannot tokenize the language '{lang}'. Use --lang xx, which suits any."
        ) from error
