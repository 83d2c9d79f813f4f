"""CAMeL Tools' morphological disambiguators as the tagger of dialect_tagger."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import regex

from ...errors import DialnormError
from ...text.arabic import REGIONS

_CAMEL_BY_UPOS = {
    "ADJ": "adj adj_comp adj_num noun_act noun_pass",
    "ADP": "prep",
    "ADV": "adv adv_interrog adv_rel",
    "CCONJ": "conj",
    "DET": "part_det",
    "INTJ": "interj",
    "NOUN": "noun noun_quant",
    "NUM": "digit noun_num",
    "PART": """part part_connect part_emphatic part_focus part_fut part_interrog part_neg
        part_prog part_rc part_restrict part_verb part_voc""",
    "PRON": "pron pron_dem pron_exclam pron_interrog pron_rel",
    "PROPN": "noun_prop",
    "PUNCT": "punc",
    "SCONJ": "conj_sub",
    "VERB": "verb verb_nom verb_pseudo",
}
UPOS_OF_CAMEL = {tag: pos for pos, tags in _CAMEL_BY_UPOS.items() for tag in tags.split()}
# CAMeL Tools' features, each with its name and its values in Universal Dependencies.
_FEATURES = {
    "asp": ("Aspect", {"p": "Perf", "i": "Imp"}),
    "cas": ("Case", {"n": "Nom", "a": "Acc", "g": "Gen"}),
    "gen": ("Gender", {"m": "Masc", "f": "Fem"}),
    "mod": ("Mood", {"i": "Ind", "j": "Jus", "s": "Sub"}),
    "num": ("Number", {"s": "Sing", "d": "Dual", "p": "Plur"}),
    "per": ("Person", {"1": "1", "2": "2", "3": "3"}),
    "stt": ("Definite", {"d": "Def", "i": "Ind", "c": "Cons"}),
    "vox": ("Voice", {"a": "Act", "p": "Pass"}),
}
# The model for each region. A normalizer that has no regions gives a city.
_MODELS = {
    "bert": {"Levant": "lev", "Nile Basin": "egy", "Gulf": "glf", "Maghreb": "egy"},
    "mle": dict.fromkeys(["Levant", "Nile Basin", "Gulf", "Maghreb"], "calima-egy-r13"),
}
_STANDARD = "Modern Standard Arabic"
_STANDARD_MODELS = {"bert": "msa", "mle": "calima-msa-r13"}
_PACKAGES = {"bert": "disambig-bert-unfactored", "mle": "disambig-mle"}
_VISIBLE = regex.compile(r"[^\p{C}\p{M}\p{Z}\ufffd]")


def make_camel_tagger(
    disambiguator: str = "bert", models: Mapping[str, str] | None = None
) -> "CamelTagger":
    """A `CamelTagger`."""
    return CamelTagger(disambiguator, models)


class CamelTagger:
    """Tags each sentence with the model for its region, which is loaded at first use. The
    weights stay in CAMeL Tools' data folder, and are no part of a saved pipeline.

    disambiguator: "bert", which reads the context, or "mle", which is small and does not.
    models: CAMeL Tools' name of the model for some regions, in place of the usual ones.
    """

    reads_dialect = True

    def __init__(
        self, disambiguator: str = "bert", models: Mapping[str, str] | None = None
    ) -> None:
        if disambiguator not in _MODELS:
            raise DialnormError(f"`disambiguator` must be bert or mle, not '{disambiguator}'.")
        self._kind = disambiguator
        self._models = _MODELS[disambiguator] | {_STANDARD: _STANDARD_MODELS[disambiguator]}
        if unknown := sorted(set(models or {}) - set(self._models)):
            regions = ", ".join(self._models)
            raise DialnormError(f"`models` has '{unknown[0]}', which is none of: {regions}.")
        self._models.update(models or {})
        if not find_spec("camel_tools"):
            raise DialnormError(
                "CamelTagger needs camel-tools. "
                'In a clone of spacy-dialnorm, run: pip install ".[camel]"'
            )

    def __call__(self, words: Sequence[str], region: str | None) -> list[dict[str, Any]]:
        """The annotations of a sentence's words. With no known region, it is read as MSA."""
        region = REGIONS.get(region or "", region or "")
        disambiguator = _load(self._kind, self._models.get(region, self._models[_STANDARD]))
        # BERT's tokenizer has no piece for an invisible token, and would lose count of the words.
        visible = [word for word in words if _VISIBLE.search(word)]
        found = iter(disambiguator.disambiguate(visible) if visible else ())
        analyses = (next(found).analyses if _VISIBLE.search(word) else () for word in words)
        return [
            _annotation(word, best[0].analysis if best else {})
            for word, best in zip(words, analyses)
        ]


def _annotation(word: str, analysis: Mapping[str, Any]) -> dict[str, Any]:
    from camel_tools.morphology.utils import strip_lex
    from camel_tools.utils.dediac import dediac_ar

    tag, lemma = analysis.get("pos", "X"), analysis.get("lex") or word
    morph = {
        name: values[analysis[feature]]
        for feature, (name, values) in _FEATURES.items()
        if analysis.get(feature) in values
    }
    if analysis.get("asp") == "c":
        morph["Mood"] = "Imp"
    if lemma != word:
        lemma = dediac_ar(strip_lex(lemma)).replace("ٱ", "ا") or word
    return {"tag": tag, "pos": UPOS_OF_CAMEL.get(tag, "X"), "lemma": lemma, "morph": morph}


@cache
def _load(kind: str, name: str) -> Any:
    # These imports download a catalogue if CAMeL Tools' data folder has none.
    from camel_tools.data import CatalogueError

    if kind == "bert":
        from camel_tools.disambig.bert import BERTUnfactoredDisambiguator as Disambiguator
    else:
        from camel_tools.disambig.mle import MLEDisambiguator as Disambiguator
    try:
        return Disambiguator.pretrained(name)
    except (CatalogueError, KeyError, OSError) as error:
        raise DialnormError(
            f"CAMeL Tools has no data for the model '{name}'. "
            f"Run: camel_data -i {_PACKAGES[kind]}-{name}"
        ) from error
