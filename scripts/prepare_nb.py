"""Prepares Norwegian from the Nordic Dialect Corpus, split by place."""

import html
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import regex

from spacy_dialnorm.corpus.aligned import Aligned, align_entries
from spacy_dialnorm.corpus.vertical import word_pair_entry
from spacy_dialnorm.files.lines import read_lines, read_text, write_lines
from spacy_dialnorm.labels import STANDARD

from . import resources
from .imitation import imitate, word_pairs
from .resources import ASSETS, CORPUS

OUTPUT = CORPUS / "nb"
UTTERANCE = regex.compile(r'<u [^>]*speaker="([^"]*)"[^>]*>\n(.*?)</u>', regex.DOTALL)
Pairs = list[tuple[str, str]]


def utterances(path: Path) -> Iterator[tuple[str, Pairs]]:
    """Each speaker with the word pairs said. Pauses, broken-off words and codes are left out."""
    for speaker, body in UTTERANCE.findall(read_text(path)):
        rows = (html.unescape(line).partition("\t") for line in body.splitlines())
        pairs = [
            (word, norm) for word, _, norm in rows if regex.fullmatch(r"[\p{L}'_]+", word + norm)
        ]
        if pairs:
            yield speaker, pairs


def main() -> None:
    places = resources.norwegian_places()
    # These informants are the test set for tagging.
    reserved = set(read_lines(ASSETS / "norwegian_treebank_speakers.txt"))
    speakers: dict[str, dict[str, list[Pairs]]] = defaultdict(lambda: defaultdict(list))
    interviewers = []
    for path in sorted((ASSETS / "ndc-aligned/aligned").glob("*.vrt")):
        place = resources.place_of(path.name)
        for speaker, pairs in utterances(path):
            if regex.fullmatch(rf"{place}_\d\w+", speaker):
                if speaker not in reserved:
                    speakers[place][speaker].append(pairs)
            elif places[place][1] == "train" and all(word == norm for word, norm in pairs):
                interviewers.append(" ".join(norm for _, norm in pairs).replace("_", " "))

    splits: dict[str, list[Aligned]] = defaultdict(list)
    speaker_texts = defaultdict(list)
    for place, by_speaker in speakers.items():
        region, split = places[place]
        for said in by_speaker.values():
            sentences = list(align_entries([word_pair_entry(pairs, region) for pairs in said]))
            splits[split] += sentences
            speaker_texts[split].append((". ".join(s.source for s in sentences), region))
    for split, sentences in splits.items():
        resources.write_corpus("nb", split, sentences)
        if split != "train":
            resources.write_labelled_text(OUTPUT / f"speakers-{split}.tsv", speaker_texts[split])

    treebank = resources.treebank_sentences(ASSETS / "ud-no_bokmaal/no_bokmaal-ud-dev.conllu")
    third = len(treebank) // 3
    made_up = resources.random_sentences("nb", 32_000)
    text = [(line, STANDARD) for line in interviewers + treebank[:third] + made_up[:20_000]]
    for index, region in enumerate(sorted({region for region, _ in places.values()})):
        pairs = word_pairs([s for s in splits["train"][::4] if s.dialect == region])
        text += [(line, region) for line in imitate(made_up[20_000 + index :: 4], pairs)]
    resources.write_labelled_text(OUTPUT / "text.tsv", text + resources.european_text("nb"))
    resources.write_word_list(OUTPUT / "words.tsv", resources.word_frequencies("nb", 300_000))
    write_lines(OUTPUT / "standard-dev.txt", treebank[third : 2 * third])
    write_lines(OUTPUT / "standard-test.txt", treebank[2 * third :])


if __name__ == "__main__":
    main()
