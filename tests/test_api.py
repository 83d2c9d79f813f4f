"""The call from strings to strings, in one process and on Dask."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_dialnorm import DialnormError, api, normalize
from spacy_dialnorm.components.loading import load_pipeline

from .conftest import ROOT

RAW, NORMAL = "فيك تغيرلي مقعدي؟", "فيك تغير لي مقعدي؟"


def test_one_text_or_many():
    assert normalize(RAW, "ar") == NORMAL
    assert normalize(iter([RAW, "", f"{RAW}\n\n{RAW}"]), "ar") == [
        NORMAL,
        "",
        f"{NORMAL}\n\n{NORMAL}",
    ]
    assert normalize([], "ar") == []
    assert normalize(RAW, "ar", dialect="MSA") == RAW
    assert normalize(RAW, "ar", keep={"تغيرلي"}) == RAW


def test_missing_values_stay_missing():
    nan = float("nan")
    assert normalize([None, RAW, nan], "ar") == [None, NORMAL, nan]
    assert normalize(None, "ar") is None


def test_the_model_is_loaded_once_and_shared_by_threads(bundled):
    normalize(RAW, "ar")
    loads = api._load.cache_info().misses
    texts = [f"{RAW} {number}" for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda text: normalize(text, "ar"), texts))
    assert results == [doc._.normalized for doc in bundled("ar").pipe(texts)]
    assert api._load.cache_info().misses == loads


@pytest.mark.parametrize(
    "texts, options, message",
    [
        (RAW, {}, "either a language"),
        (RAW.encode(), {"lang": "ar"}, "Text 1 is of type bytes"),
        ([RAW, 2], {"lang": "ar"}, "Text 2 is of type int"),
        (["a" * 1_000_001], {"lang": "ar"}, "longer than 1,000,000"),
        (RAW, {"lang": "ar", "keep": "word"}, "as a list"),
    ],
    ids="no-model bytes number long keep".split(),
)
def test_errors(texts, options, message):
    with pytest.raises(DialnormError, match=message):
        normalize(texts, **options)


def test_the_dask_recipe_gives_the_output_of_one_process(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    recipe = re.search(
        r"## Dask.*?```py\n(.*?)```", (ROOT / "docs/usage.md").read_text("utf-8"), re.S
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus").mkdir()
    lines = (ROOT / "docs/examples/arabic.txt").read_text("utf-8").splitlines()
    parts = [[f"{line} {part}" for line in lines] + ["", RAW] for part in range(12)]
    for number, part in enumerate(parts):
        (tmp_path / f"corpus/{number:02}.txt").write_text("\n".join(part) + "\n", "utf-8")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            # Even with no dashboard, the scheduler would take port 8787 for its status.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        exec(recipe[1], {})
        loads = client.run(lambda: api._load.cache_info().misses)
    written = "".join(path.read_text("utf-8") for path in sorted(tmp_path.glob("normalized/*")))
    assert written.splitlines() == normalize([line for part in parts for line in part], "ar")
    assert max(loads.values()) == 1


@pytest.mark.parametrize("code, lang, text", [("gsw", "de", "Das isch nöd"), ("no", "nb", "Æ e")])
def test_other_codes_of_a_language(code, lang, text):
    assert normalize(text, code, use_dialect=False) == normalize(text, lang, use_dialect=False)
    assert load_pipeline(code, None).lang == lang


def test_nynorsk_is_pointed_to_the_bokmal_model():
    with pytest.raises(DialnormError, match="'nn'. Use 'nb'"):
        normalize("eg", "nn")


def test_a_pipeline_with_other_components_gives_the_same_results(tmp_path):
    nlp = load_pipeline("ar", None, settings={"keep": ["مقعدي"]})
    nlp.add_pipe("sentencizer", first=True)
    nlp.to_disk(tmp_path)
    texts, dialects = [RAW, RAW, ""], [None, "MSA", "MSA"]
    found = [
        [(each.normalized, each.dialect, each.region) for each in model(texts, dialects)]
        for model in (api.load_model("ar"), api.load_model(None, str(tmp_path)))
    ]
    assert found[0] == found[1]
    assert [text for text, *_ in found[0]] == [NORMAL, RAW, ""]
    assert normalize(RAW, model=tmp_path, keep=["تغيرلي"]) == RAW


def test_the_command_takes_other_codes(dialnorm, tmp_path):
    (path := tmp_path / "text.txt").write_text("Das isch nöd so guet gsi.", "utf-8")
    assert dialnorm("normalize", path, "--lang", "gsw") == dialnorm("normalize", path, "-l", "de")
