"""For engines that read and write stretches of text rather than single words."""

from collections.abc import Sequence

from ..alignment.texts import align
from ..text.projection import offsets, project
from .base import Output, Sentence


def unchanged(sentence: Sentence) -> Output:
    """The output that leaves a sentence as it is."""
    return Output(sentence.words.copy(), sentence.spaces.copy(), [1.0] * len(sentence.words))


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
    """The gap after the span stays. A deleted word repeats the one before it, for `close_gaps`."""
    output.norms[span] = [piece.strip() for piece in pieces]
    for index, piece in enumerate(pieces, span.start):
        if not any(output.norms[index + 1 : span.stop]):
            output.spaces[index] = output.spaces[span.stop - 1]
        else:
            output.spaces[index] = piece.endswith(" ") if piece else output.spaces[index - 1]
