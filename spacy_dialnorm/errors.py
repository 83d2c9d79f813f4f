"""The errors that users can mend."""

from pathlib import Path
from typing import Any


class DialnormError(ValueError):
    """Something is wrong with the input or the set-up. The message says what to do."""


class FileError(DialnormError):
    """A fault at a known place in a user's file."""

    def __init__(self, path: Path | str, line: int | None, problem: str) -> None:
        self.path, self.line, self.problem = path, line, problem
        name = "standard input" if str(path) == "-" else path
        super().__init__(f"{name}, line {line}: {problem}" if line else f"{name}: {problem}")

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors in worker processes come back pickled.
        return type(self), (self.path, self.line, self.problem)
