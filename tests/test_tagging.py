import pickle
import random
import shutil

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train
from spacy.language import Language
from spacy.matcher import Matcher, PhraseMatcher
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_dialnorm import DialnormError, register_extensions
from spacy_dialnorm.components.tagger import DialectTagger
from spacy_dialnorm.tagging import normalized_doc

from .conftest import ROOT

SWISS = "Geschter hets z Bärn gschneit, und mir sind diheime blibe."
ATTRS = ["POS", "TAG", "MORPH", "LEMMA", "DEP", "HEAD", "SENT_START", "ENT_IOB", "ENT_TYPE"]
TAGS = {"hat": "AUX", "es": "PRON", "Stadt": "NOUN", "die": "DET", "Bern": "PROPN", "zu": "ADP"}
BLANK = spacy.blank("xx")
register_extensions()


def with_norms(*tokens, vocab=BLANK.vocab):
    """From `text>norm` for each token. A last `+` leaves no space after the norm."""
    doc = Doc(vocab, [token.partition(">")[0] for token in tokens])
    for token, given_as in zip(doc, tokens):
        norm = given_as.split(">")[-1]
        token._.norm = norm.removesuffix("+")
        token._.norm_whitespace = "" if norm.endswith("+") or not norm else " "
    return doc


def rule_pipeline():
    nlp = spacy.blank("de")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"TAG": "other", "POS": "ADV"})
    for word, pos in TAGS.items():
        attrs = {"TAG": f"is-{word}", "POS": pos, "LEMMA": word.upper(), "MORPH": f"Word={word}"}
        ruler.add([[{"ORTH": word}]], attrs)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "CITY", "pattern": "Bern", "id": "be"}])
    return nlp


@pytest.fixture(scope="module")
def rules():
    return DialectTagger(BLANK.vocab, rule_pipeline())


@pytest.fixture
def swiss(tmp_path):
    rule_pipeline().to_disk(tmp_path / "inner")
    nlp = spacy.blank("de")
    nlp.add_pipe("dialect_normalizer")
    nlp.add_pipe("dialect_tagger", config={"pipeline": str(tmp_path / "inner")})
    return nlp


def annotations(doc):
    return doc.to_array(ATTRS).tolist(), [token._.norm_parts for token in doc]


def test_the_normalized_doc_is_aligned_both_ways():
    doc = with_norms("hets>hat es", "äh>", "Nazi>Nazi+", "züüg>zeug+", "?", "\n", "New York")
    new, alignment = normalized_doc(doc)
    assert [token.text for token in new] == ["hat", "es", "Nazizeug", "?", "\n", "New York"]
    assert new.text == doc._.normalized
    by_token = [list(alignment.x2y[token.i]) for token in doc]
    assert by_token == [[0, 1], [], [2], [2], [3], [4], [5]]
    assert [list(alignment.y2x[token.i]) for token in new] == [[0], [0], [2, 3], [4], [5], [6]]
    assert len(normalized_doc(BLANK("")).doc) == 0


def test_tokens_that_already_touch_are_not_merged(bundled):
    doc = bundled("de")("Mir gönd i d'Stadt, gäll?")
    assert normalized_doc(doc).doc.text == doc._.normalized
    doc = Doc(BLANK.vocab, ["can", "not"], [False, False])
    doc[0]._.norm = "can"
    assert len(normalized_doc(doc).doc) == 2


def test_splits_merges_and_deletions_get_annotations(rules):
    doc = rules(
        with_norms("hets>hat es", "äh>", "dStadt>die Stadt", "Bä>Be+", "rn", "zBärn>zu Bern")
    )
    assert [token.pos_ for token in doc] == ["AUX", "X", "NOUN", "PROPN", "PROPN", "PROPN"]
    assert [token.lemma_ for token in doc] == ["HAT", "äh", "STADT", "BERN", "BERN", "BERN"]
    assert (doc[2].tag_, str(doc[2].morph)) == ("is-Stadt", "Word=Stadt")
    assert [(span.text, span.label_, span.id_) for span in doc.ents] == [
        ("Bä rn", "CITY", "be"),
        ("zBärn", "CITY", "be"),
    ]
    assert [(part.text, part.pos) for part in doc[0]._.norm_parts] == [
        ("hat", "AUX"),
        ("es", "PRON"),
    ]
    assert doc[3]._.norm_parts == ()
    assert not doc.has_annotation("DEP") and not doc.has_annotation("SENT_START")


def test_parts_survive_copying_and_do_not_outlive_a_split(rules):
    doc = rules(with_norms("ja", "hets>hat es"))
    parts = doc[1]._.norm_parts
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (read,) = DocBin().from_bytes(stored).get_docs(spacy.blank("xx").vocab)
    assert read[1]._.norm_parts == parts == Doc.from_docs([doc, doc])[3]._.norm_parts
    assert doc[1:].as_doc(copy_user_data=True)[0]._.norm_parts == parts
    doc[1]._.norm = "hat"
    assert rules(doc)[1]._.norm_parts == ()


def test_what_the_pipeline_does_not_set_stays():
    inner = spacy.blank("xx")
    inner.add_pipe("sentencizer")
    doc = with_norms("ja", ".", "äh>", "hets>hat es")
    doc[0].tag_ = "mine"
    doc.ents = [Span(doc, 0, 1, "MINE")]
    DialectTagger(doc.vocab, inner)(doc)
    assert [sentence.text for sentence in doc.sents] == ["ja .", "äh hets"]
    assert (doc[0].tag_, doc.ents[0].label_) == ("mine", "MINE")
    assert not any(map(doc.has_annotation, ["POS", "MORPH", "LEMMA", "DEP"]))


def test_entities_from_a_ruler_come_first(rules):
    doc = with_norms("Bärn>Bern", "Bärn>Bern")
    doc.ents = [Span(doc, 0, 1, "MINE")]
    assert [span.label_ for span in rules(doc).ents] == ["MINE", "CITY"]


@Language.component("random_parser")
def random_parser(doc):
    rng = random.Random(doc.text)
    starts = [
        t.i for t in doc if t.is_sent_start or (t.is_sent_start is None and rng.random() < 0.2)
    ]
    heads = list(range(len(doc)))
    for first, last in zip(starts, [*starts[1:], len(doc)]):
        order = rng.sample(range(first, last), last - first)
        for place, word in enumerate(order[1:], 1):
            heads[word] = rng.choice(order[:place])
    return Doc(
        doc.vocab,
        [token.text for token in doc],
        heads=heads,
        deps=["ROOT" if head == word else f"arc{word}" for word, head in enumerate(heads)],
        pos=[rng.choice(["NOUN", "PRON", "VERB"]) for _ in doc],
        ents=["B-A", *rng.choices(["O", "B-A", "I-A", "B-B"], k=len(doc) - 1)],
    )


RANDOM = spacy.blank("xx")
RANDOM.add_pipe("random_parser")
TOKENS = ["a", "b>c", "d>e f", "g>h i j", "k>", "l>m+", "n>oo p+", "\n", ".", "wo", "Haus", "dass"]


@given(
    st.lists(st.sampled_from(TOKENS), max_size=14),
    st.none() | st.sets(st.integers(1, 13)),
    st.sampled_from([BLANK.vocab, spacy.blank("de").vocab]),
)
def test_every_sentence_has_one_tree(tokens, starts, vocab):
    doc = with_norms(*tokens, vocab=vocab)
    for token in doc[1:] if starts is not None else ():
        token.is_sent_start = token.i in starts
    DialectTagger(vocab, RANDOM)(doc)
    for sentence in doc.sents:
        assert [token for token in sentence if token.head == token] == [sentence.root]
        assert [token for token in sentence if token.dep_ == "ROOT"] == [sentence.root]
        assert sorted(token.i for token in sentence.root.subtree) == [token.i for token in sentence]
    assert all(token.dep_ and token.pos_ and token.ent_iob_ for token in doc)
    if starts is not None:
        assert all(token.is_sent_start == (token.i in starts) for token in doc[1:])


@given(st.lists(st.sampled_from(["a", "b>c", "\n", "."]), max_size=14))
def test_word_for_word_the_annotations_are_those_of_the_pipeline(tokens):
    doc = DialectTagger(BLANK.vocab, RANDOM)(with_norms(*tokens))
    alone = RANDOM(normalized_doc(with_norms(*tokens)).doc) if tokens else doc
    assert doc.to_array(ATTRS).tolist() == alone.to_array(ATTRS).tolist()


@spacy.registry.misc("test_tagger.v1")
def make_tag_function(universal: bool = False):
    return universal_tags if universal else list


def universal_tags(words):
    return [TAGS.get(word, "X") for word in words]


def function_pipeline(lang="de", conventions=True, **settings):
    nlp = spacy.blank(lang)
    nlp.add_pipe("dialect_normalizer")
    config = {"pipeline": {"@misc": "test_tagger.v1", **settings}, "conventions": conventions}
    nlp.add_pipe("dialect_tagger", config=config)
    return nlp


def test_a_registered_function_tags(tmp_path):
    nlp = function_pipeline(universal=True)
    nlp.to_disk(tmp_path)
    for copy in (nlp, spacy.load(tmp_path), nlp.from_bytes(nlp.to_bytes())):
        doc = copy(SWISS + "\n")
        assert [(token.pos_, token.tag_) for token in (doc[1], doc[-1])] == [
            ("AUX", "AUX"),
            ("SPACE", "_SP"),
        ]
    assert not function_pipeline()(SWISS).has_annotation("POS")


def seen_by_tagger(doc, **settings):
    seen = []
    DialectTagger(doc.vocab, lambda words: seen.append(" ".join(words)) or words, **settings)(doc)
    return seen


@pytest.mark.parametrize(
    ("norms", "expected"),
    [
        ("die grosse strasse in zürich .", "die große Straße in Zürich ."),
        ("wir essen das essen", "wir essen das Essen ."),
        ("ein quittenkuchenrezept !!", "ein Quittenkuchenrezept !"),
        ("der mann wo sagt dass er kommt .", "der Mann , die sagt , dass er kommt ."),
        ("wo ist er , und wo nicht ?", "wo ist er , und wo nicht ?"),
        ("ein klein mehr zeit zum es zu lesen", "ein bißchen mehr Zeit , um es zu lesen ."),
        ("ich weiss wo er klein ist .", "ich weiß wo er klein ist ."),
        ("sooo schnellll ist die' schifffahrt !!!", "so schnell ist die Schifffahrt !"),
        ("das ist easy .", "das ist einfach ."),
    ],
)
def test_the_tagger_sees_german_as_it_is_written(norms, expected):
    doc = with_norms(*norms.split(), vocab=spacy.blank("de").vocab)
    assert seen_by_tagger(doc) == [expected]
    assert seen_by_tagger(doc, conventions=False) == [norms]


def test_what_was_written_shapes_what_the_tagger_sees():
    tokens = "de>der Maa>Mann wo>der gaht>geht go> ässe>essen äh> :) 😀".split()
    doc = with_norms(*tokens, vocab=spacy.blank("de").vocab)
    assert seen_by_tagger(doc) == ["der Mann , der geht zu essen ."]
    assert [token.tag_ for token in doc[4:]] == ["zu", "essen", "X", "X", "X"]


def test_a_function_gets_a_sentence_at_a_time():
    doc = with_norms("am", "1.", "Mai", ".", "ja", "\n", "hets>hat es")
    assert seen_by_tagger(doc) == ["am 1. Mai .", "ja", "hat es"]


def test_arabic_gets_its_hamza():
    doc = with_norms("انا", "مش", "إن", "الى", vocab=spacy.blank("ar").vocab)
    assert seen_by_tagger(doc) == ["أنا ليس إن إلى"]


def test_standard_text_reaches_the_tagger_as_it_is(bundled):
    text = "Wir haben gestern die strasse gesehen wo die kinder spielen"
    assert seen_by_tagger(bundled("de")(text)) == [text]


def test_a_saved_pipeline_needs_no_other_folder(swiss, tmp_path):
    pickled = pickle.dumps(swiss)
    swiss.to_disk(tmp_path / "saved")
    expected = annotations(swiss(SWISS))
    assert swiss(SWISS).ents[0].text == "Bärn"
    shutil.rmtree(tmp_path / "inner")
    from_bytes = spacy.util.load_model_from_config(swiss.config).from_bytes(swiss.to_bytes())
    for copy in (spacy.load(tmp_path / "saved"), from_bytes, pickle.loads(pickled)):
        assert annotations(copy(SWISS)) == expected


def test_batches_and_processes_change_nothing(swiss):
    texts = [SWISS, "", " ", "Das isch d Stadt.\n\nUnd hets no öppis?"]
    expected = [annotations(swiss(text)) for text in texts]
    for settings in ({"batch_size": 3}, {"n_process": 2, "batch_size": 1}):
        assert list(map(annotations, swiss.pipe(texts, **settings))) == expected


def test_evaluation_scores_the_tags(swiss):
    scores = swiss.evaluate([Example(swiss.make_doc(SWISS), swiss(SWISS))])
    assert scores["pos_acc"] == scores["tag_acc"] == scores["ents_f"] == 1


def test_errors_say_what_to_do(swiss, tmp_path):
    with pytest.raises(DialnormError, match="needs a pipeline"):
        spacy.blank("de").add_pipe("dialect_tagger")
    with pytest.raises(DialnormError, match="spacy download de_absent_sm"):
        DialectTagger(BLANK.vocab, "de_absent_sm")(with_norms("a"))
    with pytest.raises(DialnormError, match=r'add_pipe\("dialect_normalizer"'):
        list(swiss.pipe([SWISS], disable=["dialect_normalizer"]))
    with pytest.raises(DialnormError, match="one string for each word"):
        DialectTagger(BLANK.vocab, lambda words: words[1:])(with_norms("a", "b"))
    inner = spacy.blank("xx")
    inner.add_pipe("entity_ruler").add_patterns([{"label": "A", "pattern": "a b"}])
    inner.add_pipe("merge_entities")
    inner.to_disk(tmp_path / "merging")
    with pytest.raises(DialnormError, match="`exclude`"):
        DialectTagger(BLANK.vocab, inner)(with_norms("a", "b"))
    without = DialectTagger(BLANK.vocab, tmp_path / "merging", exclude=["merge_entities"])
    assert len(without(with_norms("a", "b")).ents) == 1


def test_matchers_find_a_word_in_all_its_spellings(bundled):
    nlp = bundled("de")
    doc = nlp("Das isch nöd guet gsi. Das isch nid guet gsy. Das ist leider nicht gut gewesen.")
    matcher, phrases = Matcher(nlp.vocab), PhraseMatcher(nlp.vocab, attr="NORM")
    matcher.add("NOT", [[{"NORM": "nicht"}]])
    phrases.add("GOOD", [nlp.make_doc("gut gewesen")])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["nöd", "nid", "nicht"]
    assert len(phrases(doc)) == 3


def test_a_tagger_trains_on_the_norms(tmp_path):
    nlp = spacy.blank("de")
    words = ["das", "isch", "nöd", "guet", "gsi"]
    docs = [Doc(nlp.vocab, words, tags=words), Doc(nlp.vocab, words[::-1], tags=words[::-1])]
    DocBin(docs=docs).to_disk(tmp_path / "tagged.spacy")
    settings = dict.fromkeys(["paths.train", "paths.dev"], str(tmp_path / "tagged.spacy"))
    settings |= {"training.max_steps": 30, "training.eval_frequency": 30}
    train(ROOT / "configs/tagger_on_norms.cfg", tmp_path, overrides=settings)
    doc = spacy.load(tmp_path / "model-last")("das isch nid guet gsy")
    assert [token.tag_ for token in doc] == words
    assert doc[2].norm_ == "nicht"


def test_a_function_may_give_lemmas_and_features():
    def annotate(words):
        return [{"pos": "NOUN", "lemma": word.upper(), "morph": {"Case": "Nom"}} for word in words]

    doc = DialectTagger(BLANK.vocab, annotate)(with_norms("a>b", "\n"))
    found = [(token.pos_, token.tag_, token.lemma_, str(token.morph)) for token in doc]
    assert found == [("NOUN", "", "B", "Case=Nom"), ("SPACE", "", "\n", "")]
    for wrong in ({"pos": "noun"}, {"lema": "a"}, {"lemma": None}):
        with pytest.raises(DialnormError, match="one dict"):
            DialectTagger(BLANK.vocab, lambda words, found=wrong: [found])(with_norms("a"))
