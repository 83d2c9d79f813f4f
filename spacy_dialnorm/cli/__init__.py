"""The `dialnorm` command."""

import io
import os
import sys

import typer

from ..errors import DialnormError
from .annotate import identify, normalize
from .convert import convert
from .evaluate import evaluate
from .review import review
from .show import show
from .train import train

app = typer.Typer(
    help="Identify dialects and normalize their spelling.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (normalize, identify, show, review, convert, train, evaluate):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="dialnorm")
    except DialnormError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if not error.filename:
            raise
        sys.exit(f"Error: {os.fsdecode(error.filename)}: {error.strerror}. Check the path.")
