"""The errors that users can mend."""

from pathlib import Path


class DialnormError(ValueError):
    """Something is wrong with the input or the set-up. The message says what to do."""


class FileError(DialnormError):
    """A fault at a known place in a user's file."""

    def __init__(self, path: Path | str, line: int | None, problem: str) -> None:
        super().__init__(f"{path}, line {line}: {problem}" if line else f"{path}: {problem}")
