"""The steps of `project.yml` that are particular to one corpus or language."""

from pathlib import Path

ASSETS = Path("assets")
