"""Copies a trained Arabic tagger into the package, beside its card.

python -m scripts.tagging.bundle_arabic FOLDER
"""

import shutil
import sys

from spacy_dialnorm.tagging.inner_pipeline import BUNDLED, open_pipeline

if __name__ == "__main__":
    # A folder that does not load must replace nothing.
    open_pipeline(sys.argv[1])
    shutil.copytree(sys.argv[1], BUNDLED / "ar", dirs_exist_ok=True)
