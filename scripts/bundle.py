"""Makes a trained model the one that ships in the package."""

import shutil
import sys
from pathlib import Path

from spacy_dialnorm.core.storage import SUFFIX
from spacy_dialnorm.files.lines import replacing

from . import shortlists


def main(lang: str) -> None:
    for path in Path("training", lang, "model-last", "dialect_normalizer").glob(f"*{SUFFIX}"):
        with replacing(Path("spacy_dialnorm", "models", lang, path.name)) as draft:
            shutil.copyfile(path, draft)
    shortlists.main(lang)


if __name__ == "__main__":
    main(sys.argv[1])
