"""The comparison of Alhafni et al. 2024 on MADAR CODA: baselines, control texts and ensemble.

The small size has a byte-level model that starts from nothing in place of AraT5 and AraBART.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.util import load_config
from thinc.api import Config

from spacy_dialnorm.corpus.readers import read_corpus
from spacy_dialnorm.engines.neural.arabic_controls import CONTROLS
from spacy_dialnorm.evaluation.predictions import Dialects, predict
from spacy_dialnorm.evaluation.results import Evaluation
from spacy_dialnorm.training.baselines import do_nothing
from spacy_dialnorm.training.run import use_gpu

from . import runs
from .runs import CONFIGS, ENGINE, MADAR

MODELS = {"paper": {"AraT5": "arat5", "AraBART": "arabart"}, "small": {"Small": "arabart"}}
SMALL_STEPS = 8000
SMALL = {
    f"{ENGINE}.name": None,
    f"{ENGINE}.max_length": 48,
    f"{ENGINE}.beams": 1,
    "training.batcher.size": 8,
    "training.optimizer.L2": 0.05,
    "training.optimizer.learn_rate.initial_rate": 0.003,
    "training.optimizer.learn_rate.warmup_steps": 100,
}
SMALL_CONTROLS = {"none": "none", "control token": "city"}
CITIES = len(CONTROLS["city"])
MEASURES = {"P": "p", "R": "r", "F1": "f1", "F0.5": "f0_5", "WER": "wer"}


def systems(path: Path, overrides: dict[str, Any]) -> Iterator[tuple[str, Config]]:
    """The joint model with each control text, starting with none, and then the ensemble.

    path: the config of the model.
    overrides: the settings to change in it.
    """
    config = load_config(path, overrides | {f"{ENGINE}.control": "none"})
    normalizer, training = config["components"]["dialect_normalizer"], config["training"]
    member = normalizer["engine"]
    # From nothing, each control text is one new token, so all four would train the same model.
    controls = dict(zip(CONTROLS, CONTROLS)) if member["name"] else SMALL_CONTROLS
    for name, control in controls.items():
        yield name, load_config(path, overrides | {f"{ENGINE}.control": control})
    normalizer["engine"] = {"@misc": "spacy_dialnorm.EnsembleEngine.v1", "member": member}
    training["batcher"]["size"] *= CITIES
    # A pretrained member keeps the epochs. One that starts from nothing needs all of the steps.
    if member["name"]:
        for key in ("max_steps", "eval_frequency"):
            training[key] = max(1, training[key] // CITIES)
    yield "ensemble", config


def main() -> None:
    parser = runs.make_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    args = parser.parse_args()
    use_gpu(args.gpu_id)
    small = args.size == "small"
    folder = Path("training", f"arabic-{args.size}")
    gold, edits = runs.read_madar(args.split)
    train, dev = (read_corpus(MADAR / f"{split}.tsv") for split in ("train", "dev"))
    paths = runs.write_corpora(folder, "ar", train=train, dev=dev[::50] if small else dev)
    overrides = paths | (SMALL if small else {})
    if steps := args.steps or (SMALL_STEPS if small else None):
        overrides |= {"training.max_steps": steps, "training.eval_frequency": steps}

    rows = []

    def add(name: str, dialects: str, result: Evaluation, joint: Evaluation | None = None) -> None:
        p = f"{result.p_values(joint)['norm_f0_5']:.4f}" if joint else ""
        rows.append([name, dialects, *runs.percents(result.scores(), *MEASURES.values()), p])

    add("Do nothing", "", Evaluation(gold, do_nothing(gold), edits))
    config = load_config(CONFIGS / "lookup.cfg", paths | {"nlp.lang": "ar"})
    nlp = runs.trained(folder / "lookup", config, args.gpu_id, "model-last")
    add("Lookup", "", Evaluation(gold, predict(nlp, gold, Dialects.none), edits))
    for model, file in MODELS[args.size].items():
        joint = None
        for name, config in systems(CONFIGS / f"papers/{file}.cfg", overrides):
            keep = "model-last" if small else "model-best"
            run = f"{model} {name}".lower().replace(" ", "-")
            nlp = runs.trained(folder / run, config, args.gpu_id, keep)
            if joint is None:
                joint = Evaluation(gold, predict(nlp, gold, Dialects.none), edits)
                add(f"{model}, joint", "", joint)
                continue
            for dialects in (Dialects.predicted, Dialects.gold):
                result = Evaluation(gold, predict(nlp, gold, dialects), edits)
                add(f"{model}, {name}", dialects, result, joint)
    runs.report(f"arabic-{args.size}-{args.split}", ["System", "Dialects", *MEASURES, "p"], rows)


if __name__ == "__main__":
    main()
