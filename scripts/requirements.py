"""Stops with a remedy if the packages that build the bundled models are not installed."""

import sys
from importlib.util import find_spec


def require_train_extra() -> None:
    if missing := [n for n in ("wordfreq", "spacy_lookups_data", "faker") if not find_spec(n)]:
        sys.exit(f'This step needs {", ".join(missing)}. Run: pip install -e ".[train]"')


if __name__ == "__main__":
    require_train_extra()
