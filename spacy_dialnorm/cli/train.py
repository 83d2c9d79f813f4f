"""The `train` command."""

import signal
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import spacy
from thinc.api import Config
from typer import Argument, Exit, Option

from ..corpus.aligned import Aligned
from ..corpus.docs import write_docs
from ..corpus.entries import Columns
from ..corpus.resources import read_word_list
from ..corpus.review import is_correction
from ..errors import DialnormError, FileError
from ..evaluation.baselines import do_nothing, most_frequent_replacement
from ..evaluation.measures import score_norms
from ..evaluation.predictions import predict, score_identification
from ..files.lines import read_lines, tidy, write_lines
from ..labels import LEFT_ALONE, STANDARD, STANDARD_LABELS, UNNAMED
from ..training.output import OutputFolder
from ..training.plan import choose_start, make_config
from ..training.recipes import EngineName, MemberName
from ..training.run import run_training, use_gpu
from ..training.splits import shorten, split
from . import options
from .convert import read_and_report
from .evaluate import print_table

_MOST_DEV_WORDS = 20_000
# Generating text is slow, so those engines pick their checkpoints on less.
_MOST_GENERATED_WORDS = 1500


def train(
    corpora: Annotated[list[Path], Argument(help="Corpus files, folders or review files.")],
    output: Annotated[Path, Option("--output", "-o", help="Folder for the pipeline.")],
    lang: Annotated[str, Option("--lang", "-l", help="Language of the tokenizer.")] = "xx",
    dev: Annotated[Path | None, Option(help="Without it, a tenth is split off.")] = None,
    word_list: Annotated[Path | None, Option(help="Standard words, with any counts.")] = None,
    standard_text: Annotated[Path | None, Option(help="Text in the standard spelling.")] = None,
    base_model: Annotated[
        str | None,
        Option(help="A bundled language or a pipeline; for seq2seq also a Hugging Face model."),
    ] = None,
    engine: Annotated[EngineName | None, Option(help="Default: the base's, or edit.")] = None,
    member: Annotated[MemberName | None, Option(help="An ensemble's engine.")] = None,
    gpu_id: Annotated[int, Option("--gpu-id", "-g", help="A GPU, or -1 for the CPU.")] = -1,
    max_steps: Annotated[int | None, Option(min=1, help="Default: by corpus size.")] = None,
    target: options.Target = None,
    dev_target: Annotated[Path | None, Option(help="As --target, for --dev.")] = None,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    dialect_column: options.DialectColumn = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Train a pipeline from pairs of dialect text and its normalization."""
    folder, nlp = OutputFolder(output), options.blank(lang)
    start = choose_start(engine, member, base_model)
    use_gpu(gpu_id)
    if target and len(corpora) > 1:
        raise DialnormError("--target goes with one corpus. Run `dialnorm convert` on that first.")
    columns = Columns(source_column, target_column, dialect_column)
    read = partial(read_and_report, columns=columns, encoding=encoding)
    sentences: list[Aligned] = []
    corrections: list[Aligned] = []
    for sentence in (each for path in corpora for each in read(path, target)):
        (corrections if is_correction(sentence) else sentences).append(sentence)
    sentences, held_out = shorten(sentences), shorten(read(dev, dev_target)) if dev else []
    if not sentences and not start.base:
        problem = "a review file holds only corrections. Give --base-model, or the corpus too."
        raise FileError(corpora[0], None, problem)
    if sentences and not dev:
        if len(sentences) < 2:
            problem = "one sentence is too few to split. Add more, or give --dev."
            raise FileError(corpora[0], None, problem)
        most = _MOST_GENERATED_WORDS if start.generates else _MOST_DEV_WORDS
        sentences, held_out = split(sentences, most)
    if sentences and all(sentence.dialect in LEFT_ALONE for sentence in sentences):
        problem = "every pair is labelled standard or foreign. Add dialect."
        raise FileError(corpora[0], None, problem)
    rows = _baselines(sentences, held_out) if held_out else []

    config = make_config(sentences, lang, start, max_steps)
    with tempfile.TemporaryDirectory() as scratch:
        paths = {
            name: Path(scratch, name) for name in ("train", "dev", "word_list", "labelled_text")
        }
        _write_resources(paths, sentences, word_list, standard_text, bool(start.base), encoding)
        write_docs(paths["train"], nlp, [*sentences, *corrections])
        checked = held_out or corrections[:1]
        if start.generates:
            checked = split(checked, _MOST_GENERATED_WORDS, 1)[1]
        write_docs(paths["dev"], nlp, checked)
        del sentences
        config["paths"] = {name: path.as_posix() for name, path in paths.items()}
        _run(config, folder, quiet=not held_out)

    if held_out:
        predicted = predict(spacy.load(folder.path), held_out)
        scores = score_norms(held_out, predicted) | score_identification(held_out, predicted)
        print_table([*rows, ("This model", scores)])
    if corrections:
        print(f"Corrections learned: {len(corrections):,}", file=sys.stderr)
    print(f"Saved to {output}", file=sys.stderr)


def _baselines(sentences: Sequence[Aligned], held_out: Sequence[Aligned]) -> list[tuple[str, Any]]:
    outputs = {"Do nothing": do_nothing(held_out)}
    if sentences:
        outputs["Most frequent"] = most_frequent_replacement(sentences, held_out)
    return [(name, score_norms(held_out, output)) for name, output in outputs.items()]


def _run(config: Config, folder: OutputFolder, quiet: bool) -> None:
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run_training(config, folder, quiet)
    except KeyboardInterrupt:
        saved = f"The best model so far is in {folder.checkpoint}"
        print("Interrupted.", saved if folder.has_checkpoint else "", file=sys.stderr)
        raise Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, previous)


def _write_resources(
    paths: dict[str, Path],
    sentences: Sequence[Aligned],
    word_list: Path | None,
    standard_text: Path | None,
    has_base: bool,
    encoding: str,
) -> None:
    """Write the word list and the identifier's text that the config names."""
    lines = [tidy(line) for line in read_lines(standard_text, encoding)] if standard_text else []
    # A base model's own list is likely to be far larger than that of some text.
    counts = read_word_list(word_list or (None if has_base else standard_text), encoding)
    write_lines(paths["word_list"], (f"{word}\t{count}" for word, count in counts.items()))
    labels = {sentence.dialect for sentence in sentences if sentence.dialect}
    text = [(min(labels & STANDARD_LABELS, default=STANDARD), line) for line in lines if line]
    if (text or has_base) and not labels:
        # To recognize the standard, the identifier needs something to tell it from.
        for sentence in sentences:
            sentence.dialect = UNNAMED
    write_lines(paths["labelled_text"], map("\t".join, text))
