"""The recipe of Hämäläinen et al. 2020: accuracy and WER for chunks of one to five words.

The corpus is SweDia's Finland Swedish without its test speakers, or any that is given.
"""

import hashlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import regex
from spacy.util import load_config

from spacy_dialnorm.corpus.aligned import Aligned, Entry, align_entries
from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.engines.neural.char_nmt import CHUNK_SIZES
from spacy_dialnorm.evaluation.measures import score_norms
from spacy_dialnorm.evaluation.predictions import predict
from spacy_dialnorm.files.lines import tidy
from spacy_dialnorm.text.spelling import fold
from spacy_dialnorm.training.baselines import do_nothing, most_frequent_replacement
from spacy_dialnorm.training.run import use_gpu

from . import runs
from .runs import CONFIGS, ENGINE

SEED = 3435
TRAIN_SHARE = 0.7
SMALL_STEPS = 900
SMALL = {
    f"{ENGINE}.width": 96,
    "training.dropout": 0.2,
    "training.batcher.size": 96,
    "training.optimizer.learn_rate.initial_rate": 0.01,
}
# Marks inside a word, such as the colon of length in hu:s, are part of its spelling.
_PUNCTUATION = regex.compile(r"(?<!\w)\p{P}+|\p{P}+(?!\w)")


def swedia() -> list[Aligned]:
    from .. import prepare_sv  # Needs the `train` extra, which a user's own corpus does not.

    groups = map(prepare_sv.swedia, prepare_sv.SPEAKER_GROUPS)
    return list(align_entries([entry for group in groups for entry in group]))


def plain(text: str) -> str:
    return tidy(_PUNCTUATION.sub(" ", fold(text)))


def plain_lines(sentences: Sequence[Aligned]) -> Iterator[Aligned]:
    """The lines that have words, aligned anew. What was set aside as paraphrase stays so."""
    kept = [each.by_word() for each in sentences if plain(each.source) and plain(each.target)]
    entries = [Entry([(plain(each.source), plain(each.target))]) for each in kept]
    for old, new in zip(kept, align_entries(entries)):
        words = zip(old.source_pieces(), old.scores)
        scores = [score for word, score in words for _ in plain(word).split()]
        yield replace(new.by_word(), scores=scores)


def prepare(sentences: Sequence[Aligned]) -> tuple[list[Aligned], list[Aligned]]:
    """Lowercase lines with no punctuation and no labels, shuffled and split 70/30."""
    lines = list(plain_lines(sentences))
    random.Random(SEED).shuffle(lines)
    cut = round(TRAIN_SHARE * len(lines))
    return lines[:cut], lines[cut:]


def main() -> None:
    parser = runs.make_parser(__doc__)
    parser.add_argument("--corpus", default="", help="A corpus in any format.")
    parser.add_argument("--target", type=Path, help="Its normalization, if that is a second file.")
    args = parser.parse_args()
    use_gpu(args.gpu_id)
    small = args.size == "small"
    train, test = prepare(read_corpus(Path(args.corpus), args.target) if args.corpus else swedia())
    name = f"swedish-{args.size}"
    if args.corpus:
        name += "-" + hashlib.sha256(repr(train).encode()).hexdigest()[:8]
    folder = Path("training", name)
    # The last step is kept, so nothing is chosen on the test lines.
    overrides = runs.write_corpora(folder, "sv", train=train, dev=train[:10])
    overrides |= SMALL if small else {}
    if steps := args.steps or (SMALL_STEPS if small else None):
        overrides |= {"training.max_steps": steps, "training.eval_frequency": steps}

    outputs = {
        "Do nothing": do_nothing(test),
        "Most frequent replacement": most_frequent_replacement(train, test),
    }
    for size in CHUNK_SIZES:
        chunks = {f"{ENGINE}.chunk_size": size}
        config = load_config(CONFIGS / "papers/char_nmt.cfg", overrides | chunks)
        nlp = runs.trained(folder / f"chunks-{size}", config, args.gpu_id, "model-last")
        outputs[f"Chunks of {size}"] = predict(nlp, test)
    for part, lines in (("Train", train), ("Test", test)):
        print(f"{part}: {len(lines)} lines, {sum(len(s.source.split()) for s in lines)} words")
    rows = [
        [system, *runs.percents(score_norms(test, predicted), "acc", "wer")]
        for system, predicted in outputs.items()
    ]
    runs.report(name, ["System", "Word accuracy", "WER"], rows)


if __name__ == "__main__":
    main()
