"""The components' factories. spaCy imports them in every program, so they import little."""

import re
import weakref
from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import EntityRecognizer

from .errors import DialnormError


@Language.factory(
    "dialect_identifier",
    assigns=["doc._.dialect", "doc._.dialect_region", "doc._.dialect_scores", "span._.dialect"],
    default_config={"backend": None, "scorer": {"@scorers": "spacy_dialnorm.identifier_scorer.v1"}},
    default_score_weights={"dialect_acc": 1.0, "dialect_acc_per_type": None},
)
def make_identifier(nlp: Language, name: str, backend: Any, scorer: Callable | None) -> Callable:
    """A `DialectIdentifier`."""
    from .components.identifier import DialectIdentifier

    return DialectIdentifier(nlp.vocab, name, backend=backend, scorer=scorer)


@Language.factory(
    "dialect_normalizer",
    assigns=[
        "token._.norm",
        "token._.norm_whitespace",
        "token._.norm_score",
        "token.norm",
        "doc._.normalized",
        "doc._.dialect",
        "doc._.dialect_region",
    ],
    default_config={
        "engine": {
            "@misc": "spacy_dialnorm.EditEngine.v1",
            "model": {"@architectures": "spacy_dialnorm.CharTagger.v1"},
        },
        "dialect": None,
        "use_dialect": True,
        "keep_standard": True,
        "keep": [],
        "keep_patterns": [],
        "replacements": {},
        "min_score": 0.0,
        "alternatives": 0,
        "scorer": {"@scorers": "spacy_dialnorm.normalizer_scorer.v1"},
    },
    default_score_weights={
        "norm_f0_5": 0.5,
        "norm_acc": 0.5,
        "norm_p": 0.0,
        "norm_r": 0.0,
        "norm_wer": 0.0,
        "norm_per_type": None,
    },
)
def make_normalizer(
    nlp: Language,
    name: str,
    engine: Any,
    dialect: str | None,
    use_dialect: bool,
    keep_standard: bool,
    keep: list[str],
    keep_patterns: list[str],
    replacements: dict[str, str] | list[list[str]],
    min_score: float,
    alternatives: int,
    scorer: Callable | None,
) -> Callable:
    """A `DialectNormalizer`."""
    from .components.normalizer import PIPELINES, DialectNormalizer

    if isinstance(replacements, dict) and (old := next((k for k in replacements if ":" in k), "")):
        raise DialnormError(
            f"A saved config would lose the colon in '{old}'. "
            "Give `replacements` as a list of pairs, each a list of two strings."
        )
    pairs: Any = replacements.items() if isinstance(replacements, dict) else replacements
    normalizer = DialectNormalizer(
        nlp.vocab,
        engine,
        name,
        dialect=dialect,
        use_dialect=use_dialect,
        keep_standard=keep_standard,
        keep=keep,
        keep_patterns=map(_from_config, keep_patterns),
        replacements={old: _from_config(new) for old, new in pairs},
        min_score=min_score,
        alternatives=alternatives,
        scorer=scorer,
    )
    PIPELINES[normalizer] = weakref.ref(nlp)
    return normalizer


def _from_config(text: str) -> str:
    """spaCy doubles each dollar sign whenever it saves a config."""
    return re.sub(r"\$+", "$", text)


@Language.factory(
    "dialect_tagger",
    requires=["token._.norm"],
    assigns=[
        "token.pos",
        "token.tag",
        "token.morph",
        "token.lemma",
        "token.dep",
        "token.head",
        "token.is_sent_start",
        "token.ent_iob",
        "token.ent_type",
        "token._.norm_parts",
        "doc.sents",
        "doc.ents",
    ],
    default_config={
        "pipeline": None,
        "exclude": [],
        "conventions": True,
        "scorer": {"@scorers": "spacy_dialnorm.tagger_scorer.v1"},
    },
)
def make_tagger(
    nlp: Language,
    name: str,
    pipeline: str | Callable | None,
    exclude: list[str],
    conventions: bool,
    scorer: Callable | None,
) -> Callable:
    """A `DialectTagger`."""
    from .components.tagger import DialectTagger

    return DialectTagger(
        nlp.vocab,
        pipeline,
        name,
        exclude=exclude,
        conventions=conventions,
        recognizers=[pipe for _, pipe in nlp.components if isinstance(pipe, EntityRecognizer)],
        scorer=scorer,
    )


@Language.factory("arabic_tagger", assigns=["token.pos", "token.tag", "token.lemma"])
def make_arabic_tagger(nlp: Language, name: str) -> Callable:
    """An `ArabicTagger` without weights, for the bundled tagger to be loaded into."""
    from .tagging.arabic.arabic_tagger import ArabicTagger

    return ArabicTagger(name)
