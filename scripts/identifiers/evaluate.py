"""Measures dialect identification: `python -m scripts.identifiers.evaluate PIPELINE`."""

import sys
from collections.abc import Sequence
from importlib import import_module

import spacy
from spacy.language import Language

from spacy_dialnorm.labels import FOREIGN, LEFT_ALONE, UNNAMED

from ..labelled import Post


def measure(nlp: Language, posts: Sequence[Post], regions: dict[str, str]) -> dict[str, float]:
    """The percentages of texts that get the right label or region, and that pass as dialect."""
    right = passed = 0
    for post, doc in zip(posts, nlp.pipe(post.source for post in posts)):
        found = doc._.dialect or FOREIGN
        is_dialect = found not in LEFT_ALONE
        right += is_dialect if post.label == UNNAMED else post.label in (found, regions.get(found))
        passed += is_dialect
    share = 100 / len(posts)
    return {"texts": len(posts), "right": right * share, "dialect": passed * share}


def identification_figures(nlp: Language, test: bool = False) -> dict[str, dict[str, float]]:
    """What `measure` gives for each development set of the pipeline's language.

    With `test`, the test sets are measured too, where the language has any.
    """
    module = import_module(f"{__package__}.{nlp.lang}")
    sets = module.development_sets()
    if test and hasattr(module, "test_sets"):
        sets |= module.test_sets()
    regions = getattr(module, "CITY_REGIONS", {})
    return {name: measure(nlp, posts, regions) for name, posts in sets.items() if posts}


def report(nlp: Language) -> None:
    print("| Set | Texts | Right, % | Taken for dialect, % |\n|---|--:|--:|--:|")
    for name, figures in identification_figures(nlp).items():
        print("| {} | {texts} | {right:.1f} | {dialect:.1f} |".format(name, **figures))


if __name__ == "__main__":
    report(spacy.load(sys.argv[1]))
