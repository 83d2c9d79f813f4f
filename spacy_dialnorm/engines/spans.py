"""For engines that read and write stretches of text rather than single words."""

from collections.abc import Sequence

from ..alignment.texts import align
from ..text.projection import offsets, project
from .base import Output, Sentence


def _pieces(words: Sequence[str], spaces: Sequence[bool]) -> list[str]:
    return [word + " " * space for word, space in zip(words, spaces)]


def source_text(sentence: Sentence, span: slice) -> str:
    """The words of a span, as a string."""
    return "".join(_pieces(sentence.words[span], sentence.spaces[span])).strip()


def target_text(gold: Output, span: slice) -> str:
    """The norms of a span, as a string."""
    return " ".join("".join(_pieces(gold.norms[span], gold.spaces[span])).split())


def share_out(sentence: Sentence, span: slice, target: str) -> Sequence[str]:
    """For each word of the span, its piece of `target`. The pieces join to `target`."""
    source = source_text(sentence, span)
    starts = offsets(_pieces(sentence.words[span], sentence.spaces[span]))
    return project(source, *align(source, target), starts)[0]


def write_pieces(output: Output, span: slice, pieces: Sequence[str]) -> None:
    """The gap after the span stays as it is."""
    output.norms[span] = [piece.strip() for piece in pieces]
    output.spaces[span.start : span.stop - 1] = [piece.endswith(" ") for piece in pieces[:-1]]


def close_gaps(output: Output) -> None:
    """Hand the space after each deleted word to the last word that is kept."""
    kept = None
    for index, norm in enumerate(output.norms):
        if norm:
            kept = index
            continue
        if kept is not None:
            is_last = index == len(output.norms) - 1
            output.spaces[kept] = output.spaces[index] or (output.spaces[kept] and not is_last)
        output.spaces[index] = False
