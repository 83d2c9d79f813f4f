"""CamelTagger against CAMeL Tools' real classes, with made-up databases and a tiny BERT."""

import os
import subprocess
import sys

import pytest
import srsly

from spacy_dialnorm import DialnormError
from spacy_dialnorm.tagging.arabic import camel_tagger

FEATURES = "pos per form_gen form_num asp prc0 prc1 prc2 prc3 enc0 gen num stt diac lex bw".split()
NEUTRAL = " ".join(f"{name}:na" for name in FEATURES)
# Each database gives this word a lemma of its own, which shows who was asked.
LEMMAS = {"msa": "حَدِيث", "egy": "كَلام", "lev": "حَكِي"}
DATABASE = """###DEFINES###
{defines}
###DEFAULTS###
DEFAULT {neutral} pos:punc
DEFAULT {neutral} pos:latin
###ORDER###
ORDER diac lex pos
###TOKENIZATIONS###
###STEMBACKOFF###
STEMBACKOFF PROP Name
###PREFIXES###
\tNone\tdiac:
ال\tArticle\tdiac:ال stt:d
###SUFFIXES###
\tNone\tdiac:
###STEMS###
NOAN\tName\t{neutral} diac:NOAN lex:NOAN pos:noun_prop bw:NOUN_PROP gloss:name
حديث\tNoun\t{neutral} diac:حديث lex:{lemma}_1 pos:noun gen:m num:s stt:i source:lex
كثير\tNoun\t{neutral} diac:كثير lex:كَثِير_1 pos:adj source:lex
اسمع\tVerb\t{neutral} diac:اسمع lex:سَمِع-a_1 pos:verb asp:c per:2 source:lex
###TABLE AB###
None Noun
None Verb
None Name
Article Noun
###TABLE BC###
Noun None
Verb None
Name None
###TABLE AC###
None None
Article None
"""
# CAMeL Tools reads its data folder on import, so each run needs a process of its own.
PROGRAM = """
import json, sys, spacy
from spacy.tokens import Doc
from spacy_dialnorm import DialnormError

nlp = spacy.blank("ar")
normalizer = nlp.add_pipe("dialect_normalizer", config={"replacements": {"كتير": "كثير"}})
normalizer.core.require_weights()
normalizer.core.identifier.add_names({"CAI": "Nile Basin"}, {"EG": "CAI"})
tagger = {"@misc": "spacy_dialnorm.CamelTagger.v1", **json.loads(sys.argv[1])}
nlp.add_pipe("dialect_tagger", config={"pipeline": tagger})
nlp.from_bytes(nlp.to_bytes(exclude=["dialect_normalizer"]), exclude=["dialect_normalizer"])
found = {}
for dialect in ("BEI", "EG", "MSA", "DOH"):
    doc = Doc(nlp.vocab, ["اسمع", "\\u200f", "الحديث", "كتير", "مش", "-", "\\n"])
    doc._.dialect = dialect
    try:
        found[dialect] = [[t.pos_, t.tag_, t.lemma_, str(t.morph)] for t in nlp(doc)]
    except DialnormError as error:
        found[dialect] = str(error)
print(json.dumps(found))
"""


def write_bert(folder, database):
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    transformers.BertTokenizer(vocab={p: i for i, p in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    labels = dict(enumerate([NEUTRAL.replace(" ", "__"), NEUTRAL.replace(" ", "__") + "__mod:na"]))
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=1, id2label=labels, **sizes
    )
    transformers.BertForTokenClassification(config).save_pretrained(folder)
    settings = {"feature": "feats_10", "backoff": "NOAN_PROP", "scorer": "uniform"}
    settings |= {"db_name": database, "tie_breaker": None}
    srsly.write_json(folder / "default_config.json", settings)
    srsly.write_json(folder / "mle_model.json", {})


@pytest.fixture(scope="module")
def tag(tmp_path_factory):
    pytest.importorskip("camel_tools")
    home = tmp_path_factory.mktemp("camel")
    defines = "\n".join(f"DEFINE {name} {name}:*open*" for name in FEATURES)
    datasets = {"MorphologyDB": {}, "DisambigMLE": {}, "DisambigBertUnfactored": {}}
    for name, lemma in LEMMAS.items():
        folder, database = home / "data" / name, f"calima-{name}-r13"
        write_bert(folder, database)
        content = DATABASE.format(defines=defines, neutral=NEUTRAL, lemma=lemma)
        (folder / "morphology.db").write_text(content, "utf-8")
        srsly.write_json(folder / "model.json", {})
        for component, known_as in zip(datasets, (database, database, name)):
            datasets[component][known_as] = {"path": name}
    datasets["DisambigBertUnfactored"]["glf"] = {"path": "absent"}
    components = {
        name: {"default": [*each][0], "datasets": each} for name, each in datasets.items()
    }
    catalogue = {"version": "1", "packages": {}, "components": components}
    srsly.write_json(home / "catalogue.json", catalogue)

    def run(**settings):
        command = [sys.executable, "-X", "utf8", "-c", PROGRAM, srsly.json_dumps(settings)]
        variables = os.environ | {"CAMELTOOLS_DATA": str(home), "HF_HUB_OFFLINE": "1"}
        done = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return srsly.json_loads(done.stdout)

    return run


def expected(lemma):
    return [
        ["VERB", "verb", "سمع", "Mood=Imp|Person=2"],
        ["X", "X", "\u200f", ""],
        ["NOUN", "noun", lemma, "Definite=Def|Gender=Masc|Number=Sing"],
        ["ADJ", "adj", "كثير", ""],
        # The dialect's own word, and not the standard one that other taggers get.
        ["PROPN", "noun_prop", "مش", ""],
        ["PUNCT", "punc", "-", ""],
        ["SPACE", "_SP", "\n", ""],
    ]


@pytest.mark.extras
def test_each_dialect_goes_to_its_bert_model(tag):
    found = tag()
    assert (found["BEI"], found["EG"]) == (expected("حكي"), expected("كلام"))
    assert found["MSA"][2] == expected("حديث")[2]
    assert "camel_data -i disambig-bert-unfactored-glf" in found["DOH"]


@pytest.mark.extras
def test_the_mle_models_can_be_chosen_by_region(tag):
    found = tag(disambiguator="mle", models={"Gulf": "calima-msa-r13"})
    assert (found["BEI"], found["DOH"]) == (expected("كلام"), expected("حديث"))


def test_set_up_errors(monkeypatch):
    with pytest.raises(DialnormError, match="bert or mle"):
        camel_tagger.CamelTagger("crf")
    with pytest.raises(DialnormError, match="Nile Basin"):
        camel_tagger.CamelTagger(models={"Egypt": "egy"})
    monkeypatch.setattr(camel_tagger, "find_spec", lambda name: None)
    with pytest.raises(DialnormError, match=r"\[camel\]"):
        camel_tagger.CamelTagger()
