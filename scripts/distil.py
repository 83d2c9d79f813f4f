"""Replaces a trained model's committee of edit taggers with one narrow network that imitates it.

On so few labelled words, wide networks learn better. A narrow one can then learn the same from
their output on any number of words, and is several times as fast.
"""

import argparse
import random
from itertools import islice
from pathlib import Path

import numpy as np
import wordfreq
from thinc.api import Adam, Model, NumpyOps, warmup_linear

from spacy_dialnorm.core import storage
from spacy_dialnorm.engines.edit.network import Characters, build_char_tagger, grow
from spacy_dialnorm.engines.edit.state import State
from spacy_dialnorm.engines.edit.synthesis import synthesize
from spacy_dialnorm.engines.forms import is_word
from spacy_dialnorm.engines.memory import DIALECT_MASK, DOMAIN_SHIFT
from spacy_dialnorm.files.lines import replacing
from spacy_dialnorm.learning.arrays import apply, ranges, starts_of
from spacy_dialnorm.text.segments import segment
from spacy_dialnorm.text.sentences import words_of
from spacy_dialnorm.text.spelling import Alphabet

from .identifiers.ar import public_text
from .identifiers.texts import training
from .labelled import labelled_posts

# The width and the steps. The other languages' networks are narrow as they are.
STUDENTS = {"ar": (36, 130_000), "de": (64, 70_000)}
LISTED_WORDS, SPLICED_WORDS, LONGEST_WORD = 150_000, 350_000, 29
POSTED_COPIES = 3
RESPELLED_WORDS, JOINED_WORDS, PART_LENGTHS = 400_000, 150_000, range(3, 9)
FIRST_DOMAIN_SHARE = 0.85
BATCH, LEARN_RATE, LIKELIEST_LABELS = 128, 0.008, 12
softmax = NumpyOps().softmax
# A form and its variety.
Word = tuple[str, int]


def spliced(first: str, second: str) -> str:
    """The start of one word and the end of another, joined at a shared letter if they have one."""
    cut = random.randrange(len(first))
    if (shared := second.find(first[cut], 1)) > 0:
        return first[:cut] + second[shared:]
    return first[: cut + 1] + second[random.randrange(len(second)) :]


def posted_words(alphabet: Alphabet) -> list[str]:
    """Those of the unlabelled Arabic training posts, with their writers' slips."""
    # A held-out post may have a copy elsewhere.
    held_out = {post.source for post in labelled_posts("ar") if post.is_dev}
    posts = (post.source for post in training(public_text()) if post.source not in held_out)
    words = (word for post in posts for word in words_of(segment(post)))
    return [*filter(None, dict.fromkeys(map(alphabet.read, words)))] * POSTED_COPIES


def long_words(state: State, lang: str) -> list[str]:
    """Long dialect words: standard ones respelled, and pairs of the training text's joined."""
    pairs = [
        (form, target)
        for form, targets in state.memory.counts.items()
        for target, by in targets.items()
        if form.isalpha() and any(variety >> DOMAIN_SHIFT <= 1 for variety in by)
    ]
    made = synthesize({0: pairs}, wordfreq.get_frequency_dict(lang), RESPELLED_WORDS)
    parts = [form for form, _ in pairs if len(form) in PART_LENGTHS]
    joined = ("".join(random.choices(parts, k=2)) for _ in range(JOINED_WORDS))
    return [*(form for form, _, _ in made), *joined]


def transfer_words(state: State, alphabet: Alphabet, lang: str) -> list[Word]:
    """Those of the training text and of wordfreq, and others that stand for new words."""
    dialects = range(0 if state.settings.stray_score else 1, len(state.memory.dialects) + 1)

    def any_variety() -> int:
        domain = 1 if random.random() < FIRST_DOMAIN_SHARE else len(state.memory.domains)
        return random.choice(dialects) | domain << DOMAIN_SHIFT

    seen = [
        (form, variety if variety & DIALECT_MASK else any_variety())
        for form, targets in state.memory.counts.items()
        for variety in sorted({variety for by in targets.values() for variety in by})
        if is_word(form)
    ]
    listed = filter(str.isalpha, map(alphabet.read, wordfreq.top_n_list(lang, LISTED_WORDS)))
    words = seen + [(form, any_variety()) for form in listed]
    for _ in range(SPLICED_WORDS):
        (first, variety), (second, _) = random.choices(seen, k=2)
        words.append((spliced(first, second), variety))
    new = posted_words(alphabet) if lang == "ar" else long_words(state, lang)
    words += [(form, any_variety()) for form in new]
    return [word for word in words if len(word[0]) <= LONGEST_WORD and is_word(word[0])]


def distil(state: State, words: list[Word], width: int, steps: int) -> Model:
    """A new network, trained on the committee's probabilities of each character's labels."""
    tagger, teacher, parts = state.tagger, state.tagger.committee[0], []
    for start in range(0, len(words), BATCH):
        forms, varieties = zip(*words[start : start + BATCH])
        X = tagger.read(forms, np.array(varieties))
        chances = np.mean([softmax(network.predict(X)) for network in tagger.committee], axis=0)
        best = np.argpartition(-chances, LIKELIEST_LABELS, axis=1)[:, :LIKELIEST_LABELS].copy()
        parts.append((X.features, X.before, X.after, best, np.take_along_axis(chances, best, 1)))
    features, before, after, labels, targets = map(np.concatenate, zip(*parts))
    targets /= targets.sum(1, keepdims=True)
    lengths = apply(len, [form for form, _ in words]) + 1
    starts, student = starts_of(lengths), build_char_tagger(width, teacher.attrs["dilations"])
    grow(student, len(teacher.get_param("E")), len(tagger.labels))
    rates = list(islice(warmup_linear(LEARN_RATE, 100, steps), steps + 1))
    optimizer = Adam(rates, L2=0.01, use_averages=False)
    for _ in range(steps):
        batch = np.random.randint(len(words), size=BATCH)
        rows = ranges(starts[batch], lengths[batch])
        logits, backprop = student.begin_update(
            Characters(features[rows], before[rows], after[rows])
        )
        gradient = softmax(logits, inplace=True)
        gradient[np.arange(len(rows))[:, None], labels[rows]] -= targets[rows]
        backprop(gradient / BATCH)
        student.finish_update(optimizer)
        optimizer.step_schedules()
    return student


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang")
    parser.add_argument("folder", type=Path, help="The normalizer's, whose engine is rewritten.")
    args = parser.parse_args()
    if args.lang not in STUDENTS:
        return
    random.seed(0)
    np.random.seed(0)
    stored = storage.read_parts(args.folder, ["engine"])["engine"]
    state, alphabet = State.from_data(stored.data["state"]), Alphabet(*stored.data["alphabet"])
    words = transfer_words(state, alphabet, args.lang)
    state.tagger.committee[:] = [distil(state, words, *STUDENTS[args.lang])]
    with replacing(Path(stored.source)) as draft:
        draft.write_bytes(storage.pack(stored.data | {"state": state.to_data()}))


if __name__ == "__main__":
    main()
