"""What the comparisons share: training a system once, and reporting a table."""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from thinc.api import Config

from spacy_dialnorm.corpus.aligned import Aligned
from spacy_dialnorm.corpus.docs import write_docs
from spacy_dialnorm.corpus.m2 import edits_for
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.evaluation.measures import GoldEdits
from spacy_dialnorm.files.lines import write_lines

CONFIGS = Path(__file__).parents[2] / "configs"
MADAR = Path("assets/madar-coda")
ENGINE = "components.dialect_normalizer.engine"


def make_parser(description: str | None) -> argparse.ArgumentParser:
    """The options that both papers' scripts take."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--size", choices=["small", "paper"], default="small")
    parser.add_argument("--steps", type=int, help="Default: by size.")
    parser.add_argument("--gpu-id", type=int, default=-1)
    return parser


def read_madar(split: str) -> tuple[list[Aligned], GoldEdits]:
    """The sentences of a split of MADAR CODA, and their gold edits."""
    gold = read_corpus(MADAR / f"{split}.tsv")
    return gold, edits_for(MADAR / f"{split}.m2", [sentence.source for sentence in gold])


def write_corpora(folder: Path, lang: str, **parts: Sequence[Aligned]) -> dict[str, Any]:
    """Write each of `parts` to `folder` as docs of `lang`. Returns the overrides that name them."""
    paths = {name: folder / f"{name}.spacy" for name in parts}
    for name, sentences in parts.items():
        write_docs(paths[name], spacy.blank(lang), sentences)
    return {f"paths.{name}": path.as_posix() for name, path in paths.items()}


def trained(folder: Path, config: Config, gpu_id: int, keep: str) -> Language:
    """Train as `spacy train` does, unless `folder` holds a finished run of the same config.

    keep: the checkpoint to keep, model-best or model-last.
    """
    record, settings = folder / "run.cfg", config.to_str()
    if not record.exists() or record.read_text("utf-8") != settings:
        draft = folder.with_name(f"{folder.name}-unfinished")
        draft.mkdir(parents=True, exist_ok=True)
        train(init_nlp(config, use_gpu=gpu_id), draft, use_gpu=gpu_id)
        if folder.exists():
            shutil.rmtree(folder)
        (draft / keep).rename(folder)
        shutil.rmtree(draft)
        record.write_text(settings, "utf-8")
    return spacy.load(folder)


def percents(scores: dict[str, Any], *keys: str) -> list[str]:
    """The normalizer's scores with these `keys`, as table cells."""
    return [f"{100 * scores[f'norm_{key}']:.2f}" for key in keys]


def report(name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Print a Markdown table, and write it to metrics/."""
    head, *body = (f"| {' | '.join(row)} |" for row in (header, *rows))
    lines = [head, "|---" * len(header) + "|", *body]
    write_lines(Path("metrics", f"{name}.md"), lines)
    print(*lines, sep="\n")
    return lines
