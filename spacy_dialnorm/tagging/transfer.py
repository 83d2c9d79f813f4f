"""Copies the annotations of a tagged doc of words back to the original tokens."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.attrs import DEP, ENT_IOB, HEAD, LEMMA, MORPH, POS, SENT_START, TAG
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..attributes.norms import read_norm
from .normalized_words import Word, given_starts
from .parts import Part, main_part, write_parts
from .signed_arrays import read_signed, unsigned
from .trees import NOWHERE, one_root_each, token_arcs

_TAGS = [POS, TAG, MORPH, LEMMA]
# spaCy's own labels for a root, and for an arc of unknown kind.
_ROOT, _UNSPECIFIED = "ROOT", "dep"


class Transfer:
    """Writes to `doc` whatever is set in `tagged`, the doc of `words`, and nothing else."""

    def __init__(self, doc: Doc, words: Sequence[Word], tagged: Doc) -> None:
        self._doc, self._words, self._tagged = doc, words, tagged
        self._owners = [word.tokens[0] if word.tokens else NOWHERE for word in words]
        # For each token, the word whose annotations it takes. A deleted token has none.
        self._sources = sources = [NOWHERE] * len(doc)
        splits: dict[int, list[int]] = {}
        for index, word in enumerate(words):
            for token in word.tokens:
                if sources[token] == NOWHERE:
                    sources[token] = index
                else:
                    splits.setdefault(token, [sources[token]]).append(index)
        self._parts: dict[int, list[Part]] = {}
        for token, indices in splits.items():
            parts = {index: Part.of(tagged[index]) for index in indices}
            owned = [index for index in indices if self._owners[index] == token] or indices
            sources[token] = owned[main_part([parts[index] for index in owned])]
            self._parts[token] = list(parts.values())

    def copy_tags(self, joined_tags: Mapping[str, str]) -> None:
        """`joined_tags` has the tag of a whole token, by the tags of its parts."""
        doc = self._doc
        values: Any = self._tagged.to_array(_TAGS)
        is_set = values.any(0)
        if is_set.any():
            self._add_strings(values.ravel().tolist())
            values = values[self._sources]
            for token, source in enumerate(self._sources):
                if source == NOWHERE:
                    values[token] = list(
                        map(doc.vocab.strings.add, ("X", "X", "_", doc[token].text))
                    )
            doc.from_array([name for name, on in zip(_TAGS, is_set) if on], values[:, is_set])
        for token, parts in self._parts.items():
            if tag := joined_tags.get(" ".join(part.tag for part in parts)):
                doc[token].tag_ = tag
        write_parts(doc, self._parts)

    def tag_clitics(self, clitics: Mapping[str, tuple[str, str]]) -> None:
        """Give a clitic that was merged into the next word its own POS and lemma from a table."""
        for word in self._words:
            for token in (self._doc[index] for index in sorted(word.tokens)[:-1]):
                if found := clitics.get(read_norm(token)[0]):
                    pos, lemma = found
                    token.tag_ = token.tag_ and pos
                    token.pos_, token.lemma_ = token.pos_ and pos, token.lemma_ and lemma
                    if token.has_morph():
                        token.set_morph("")  # type: ignore[attr-defined]

    def _add_strings(self, keys: Iterable[int]) -> None:
        strings, others = self._doc.vocab.strings, self._tagged.vocab.strings
        for key in set(keys):
            if key not in strings:  # type: ignore[operator]
                strings.add(others[key])

    def copy_sentences(self) -> None:
        """The boundaries, with the trees if there are any."""
        if self._tagged.has_annotation(DEP):
            self._copy_trees([index for index, start in enumerate(self._starts()) if start == 1])
        # Other boundaries would cut through the trees that the doc has.
        elif self._tagged.has_annotation(SENT_START) and not self._doc.has_annotation(DEP):
            self._doc.from_array(SENT_START, unsigned(self._starts()))

    def _starts(self) -> list[int]:
        marks = read_signed(self._tagged, SENT_START)
        numbers = list(accumulate([mark == 1 for mark in marks]))
        # A deleted token goes with the word after it.
        sources, word = [], max(self._sources)
        for source in reversed(self._sources):
            word = word if source == NOWHERE else source
            sources.append(word)
        sources.reverse()
        starts = [1] + [
            1 if numbers[word] > numbers[before] else -1 if marks[word] else 0
            for before, word in zip(sources, sources[1:])
        ]
        if given := given_starts(self._doc):
            starts[1:] = [old or new for old, new in zip(given[1:], starts[1:])]
        return starts

    def _copy_trees(self, starts: Sequence[int]) -> None:
        labels = self._tagged.to_array(DEP).tolist()
        steps = read_signed(self._tagged, HEAD)
        owners, sources = self._owners, self._sources
        mains = [
            word if word != NOWHERE and owners[word] == token else NOWHERE
            for token, word in enumerate(sources)
        ]
        heads, tops = token_arcs([word + step for word, step in enumerate(steps)], owners, mains)
        strings = self._doc.vocab.strings
        self._add_strings(labels)
        root, unspecified = strings.add(_ROOT), strings.add(_UNSPECIFIED)
        deps = [unspecified if top == NOWHERE else labels[top] or unspecified for top in tops]
        for token, word in enumerate(sources):
            if word != NOWHERE and mains[token] == NOWHERE:
                heads[token] = owners[word]
        for token in one_root_each(heads, starts, [top != NOWHERE for top in tops]):
            deps[token] = unspecified
        for token, head in enumerate(heads):
            if head == token and (deps[token] == unspecified or steps[tops[token]]):
                deps[token] = root
        arcs: Any = np.empty((len(heads), 2), np.uint64)
        arcs[:, 0] = deps
        arcs[:, 1] = unsigned([head - token for token, head in enumerate(heads)])
        self._doc.from_array([DEP, HEAD], arcs)

    def copy_entities(self, replaced: Container[str]) -> None:
        """The doc's own entities come first, except for those with a label in `replaced`."""
        doc = self._doc
        if not self._tagged.has_annotation(ENT_IOB):
            return
        kept = [span for span in doc.ents if span.label_ not in replaced]
        taken = {token for span in kept for token in range(span.start, span.end)}
        found = []
        for span in self._tagged.ents:
            tokens = [token for word in self._words[span.start : span.end] for token in word.tokens]
            if tokens and taken.isdisjoint(range(min(tokens), max(tokens) + 1)):
                ends = min(tokens), max(tokens) + 1
                found.append(Span(doc, *ends, span.label_, kb_id=span.kb_id_, span_id=span.id_))
        doc.set_ents(kept + filter_spans(found))
