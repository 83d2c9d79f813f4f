"""The commands that take corpora to train on: `convert` and `train`."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import regex
import spacy
from spacy.language import Language
from thinc.api import Config
from typer import Argument, Exit, Option

from ..corpus.aligned import Aligned, count_words
from ..corpus.docs import write_docs
from ..corpus.readers import read_corpus
from ..corpus.resources import BILLION, read_word_list, wordfreq_counts
from ..corpus.review import check_gold, is_correction
from ..errors import DialnormError, FileError
from ..evaluation.measures import score_norms
from ..evaluation.predictions import predict, score_identification
from ..evaluation.score_tables import score_table
from ..files.headers import Columns
from ..files.lines import note, read_lines, tidy, write_lines
from ..files.paths import check_outputs
from ..labels import LEFT_ALONE, STANDARD, STANDARD_LABELS, UNNAMED
from ..training.baselines import baselines
from ..training.plan import MOST_HELD_OUT_WORDS, Start, choose_start, make_config, shorten, split
from ..training.recipes import EngineName, MemberName
from ..training.run import OutputFolder, run_training, use_gpu
from . import options

_MOST_PARAPHRASE = 0.1
_BASE, _NEW = "Base model", "This model"
# Generating text is slow, so those engines pick their checkpoints on less.
_MOST_GENERATED_WORDS = 1500


def convert(
    corpus: Annotated[Path, Argument(help="A corpus file, or a folder of them.")],
    output: Annotated[Path, Argument(help="The .spacy file to write, or its folder.")],
    lang: Annotated[str, Option("--lang", "-l", help="Language of the tokenizer.")] = "xx",
    target: options.Target = None,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    dialect_column: options.DialectColumn = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Align a corpus and save it for `spacy train`."""
    if output.is_dir():
        output /= f"{corpus.resolve().stem}.spacy"
    if output.suffix != ".spacy":
        raise FileError(output, None, "give the output a name that ends in .spacy.")
    check_outputs([output], [corpus, target])
    nlp = options.blank(lang)
    columns = Columns(source_column, target_column, dialect_column)
    write_docs(output, nlp, read_and_report(corpus, target, columns, encoding))


def read_and_report(
    path: Path, target: Path | None, columns: Columns, encoding: str | None = None
) -> list[Aligned]:
    """As `read_corpus`, and tells the user its size and how much of it is paraphrase."""
    sentences = read_corpus(path, target, columns, encoding)
    whole = [sentence for sentence in sentences if not is_correction(sentence)]
    counts = []
    if whole:
        words, set_aside = count_words(whole)
        counts.append(
            f"{len(whole):,} sentences, {words:,} words, "
            f"{set_aside:,} ({set_aside / max(words, 1):.1%}) set aside as paraphrase"
        )
    if corrections := len(sentences) - len(whole):
        counts.append(f"{corrections:,} correction{'s' * (corrections > 1)}")
    note(f"{path}: {'; '.join(counts)}")
    if whole and set_aside > _MOST_PARAPHRASE * words:
        note(
            "Much of this corpus is paraphrase, not respelling, so a model will learn wrong "
            "changes from it. It needs pairs that correspond word for word."
        )
    return sentences


def train(
    corpora: Annotated[list[Path], Argument(help="Corpus files, folders or review files.")],
    output: Annotated[Path, Option("--output", "-o", help="Folder for the pipeline.")],
    lang: Annotated[
        str | None, Option("--lang", "-l", help="The language. Default: the base's, or xx for any.")
    ] = None,
    dev: Annotated[Path | None, Option(help="Without it, a tenth is split off.")] = None,
    word_list: Annotated[Path | None, Option(help="Standard words, with any counts.")] = None,
    wordfreq: Annotated[bool, Option(help="Without a word list or base, take wordfreq's.")] = True,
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
    inputs = *corpora, target, dev, dev_target, word_list, standard_text, base_model
    folder = OutputFolder(output, inputs)
    use_gpu(gpu_id)
    start = choose_start(engine, member, base_model)
    nlp = _tokenizing_pipeline(lang, start)
    if target and len(corpora) > 1:
        raise DialnormError("--target goes with one corpus. Run `dialnorm convert` on that first.")
    columns = Columns(source_column, target_column, dialect_column)
    read = partial(read_and_report, columns=columns, encoding=encoding)
    sentences: list[Aligned] = []
    corrections: list[Aligned] = []
    for sentence in (each for path in corpora for each in read(path, target)):
        (corrections if is_correction(sentence) else sentences).append(sentence)
    sentences = shorten(sentences)
    held_out = shorten(check_gold(dev, read(dev, dev_target))) if dev else []
    if not sentences and not start.base:
        problem = "a review file holds only corrections. Give --base-model, or the corpus too."
        raise FileError(corpora[0], None, problem)
    if sentences and not dev:
        if len(sentences) < 2:
            problem = "one sentence is too few to split. Add more, or give --dev."
            raise FileError(corpora[0], None, problem)
        most = _MOST_GENERATED_WORDS if start.generates else MOST_HELD_OUT_WORDS
        sentences, held_out = split(sentences, most)
    if sentences and all(sentence.dialect in LEFT_ALONE for sentence in sentences):
        problem = "every pair is labelled standard or foreign. Add dialect."
        raise FileError(corpora[0], None, problem)
    outputs = baselines(held_out, sentences) if held_out else {}
    rows = {name: score_norms(held_out, output) for name, output in outputs.items()}
    if held_out and start.pipeline:
        rows[_BASE] = _score(start.pipeline, held_out)

    config = make_config(sentences, str(nlp.lang), start, max_steps)
    with tempfile.TemporaryDirectory() as scratch:
        paths = {
            name: Path(scratch, name) for name in ("train", "dev", "word_list", "labelled_text")
        }
        # A base model has a word list of its own, which is likely to be far larger.
        counts = read_word_list(word_list or (None if start.base else standard_text), encoding)
        if wordfreq and not (word_list or start.base) and start.member == "edit":
            counts = _with_wordfreq(counts, str(nlp.lang), sentences)
        write_lines(paths["word_list"], (f"{word}\t{count}" for word, count in counts.items()))
        lines = read_lines(standard_text, encoding) if standard_text else []
        write_lines(paths["labelled_text"], _labelled_text(lines, sentences, bool(start.base)))
        write_docs(paths["train"], nlp, [*sentences, *corrections])
        checked = held_out or corrections[:1]
        if start.generates:
            checked = split(checked, _MOST_GENERATED_WORDS, 1)[1]
        write_docs(paths["dev"], nlp, checked)
        del sentences
        config["paths"] = {name: path.as_posix() for name, path in paths.items()}
        _run(config, start, folder, bool(held_out))

    if held_out:
        rows[_NEW] = _score(spacy.load(folder.path), held_out)
        print(*score_table(list(rows.items())).lines(), sep="\n")
        _say_if_worse(rows)
    if corrections:
        note(f"Corrections learned: {len(corrections):,}")
    note(f"Saved to {output}")


def _tokenizing_pipeline(lang: str | None, start: Start) -> Language:
    if not start.pipeline or (lang and not start.is_saved_pipeline):
        return options.blank(lang or "xx")
    if lang not in (None, start.pipeline.lang):
        note(f"The pipeline keeps the tokenizer of its base, for '{start.pipeline.lang}'.")
    return start.pipeline


def _score(nlp: Language, gold: Sequence[Aligned]) -> dict[str, Any]:
    predicted = predict(nlp, gold)
    return score_norms(gold, predicted) | score_identification(gold, predicted)


def _say_if_worse(rows: dict[str, Any]) -> None:
    rates = {name: 100 * scores["norm_wer"] for name, scores in rows.items()}
    best = min(rates, key=lambda name: (rates[name], name != _NEW))
    if best != _NEW:
        remedy = "Keep using the base model, or train" if best == _BASE else "Train"
        note(
            f"This model is worse than '{best}' on the dev sentences: WER {rates[_NEW]:.2f} "
            f"against {rates[best]:.2f}. {remedy} on more pairs that correspond word for word."
        )


def _run(config: Config, start: Start, folder: OutputFolder, scored: bool) -> None:
    try:
        run_training(config, start, folder, scored)
    except KeyboardInterrupt:
        saved = f"The best model so far is in {folder.checkpoint}"
        note(f"Interrupted. {saved if folder.has_checkpoint else ''}")
        raise Exit(130) from None


def _with_wordfreq(
    counts: dict[str, float], lang: str, sentences: Sequence[Aligned]
) -> dict[str, float]:
    own = (word for sentence in sentences for word in regex.findall(r"\w+", sentence.target))
    listed = wordfreq_counts(lang, [*own, *counts])
    if not listed:
        return counts
    note(f"Word list: {len(listed):,} words of wordfreq (CC BY-SA 4.0). See --no-wordfreq.")
    scale = BILLION / (sum(counts.values()) or 1)
    return {word: count * scale for word, count in counts.items()} | listed


def _labelled_text(lines: Sequence[str], sentences: Sequence[Aligned], has_base: bool) -> list[str]:
    """Standard text as the identifier reads it. Gives unlabelled sentences a label if need be."""
    labels = {sentence.dialect for sentence in sentences if sentence.dialect}
    standard = min(labels & STANDARD_LABELS, default=STANDARD)
    text = [f"{standard}\t{line}" for line in map(tidy, lines) if line]
    if (text or has_base) and not labels:
        # To recognize the standard, the identifier needs something to tell it from.
        for sentence in sentences:
            sentence.dialect = UNNAMED
    return text
