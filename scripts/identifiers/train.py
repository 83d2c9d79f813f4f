"""Trains a language's identifier: `python -m scripts.identifiers.train LANG`.

It writes the pipeline training/LANG-identifier, which the normalizer's training takes frozen.
"""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.language import Language
from spacy.training import Example

from spacy_dialnorm.files.lines import write_lines
from spacy_dialnorm.labels import STANDARD_LABELS

from .texts import Material, by_document


def train(lang: str, material: Material) -> Language:
    nlp = spacy.blank(lang)
    identifier = nlp.add_pipe("dialect_identifier")
    posts = [post for post in by_document(material.texts) if post.source.strip()]
    # A component starts anew only from examples with a dialect.
    first = next(post for post in posts if post.label in STANDARD_LABELS)
    doc = nlp.make_doc(first.source)
    doc._.dialect = first.label
    with TemporaryDirectory() as folder:
        text, words = Path(folder, "text.tsv"), Path(folder, "words.tsv")
        write_lines(text, (f"{post.label}\t{post.source}" for post in posts))
        write_lines(words, (f"{w}\t{share * 1e9:.0f}" for w, share in material.word_list.items()))
        identifier.initialize(  # type: ignore[attr-defined]
            lambda: [Example(doc, doc)],
            word_list=words,
            labelled_text=text,
            priors=material.priors,
            regions=material.regions,
            aliases=material.aliases,
        )
    return nlp


def main(lang: str) -> None:
    output = Path("training", f"{lang}-identifier")
    output.parent.mkdir(exist_ok=True)
    train(lang, import_module(f"{__package__}.{lang}").material()).to_disk(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
