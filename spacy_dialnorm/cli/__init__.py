"""The `dialnorm` command."""

import csv
import errno
import io
import os
import signal
import sys
import warnings

import typer

from ..errors import DialnormError
from ..files.lines import LONGEST_LINE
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


@app.callback()
def _set_up_process() -> None:
    """The library leaves these settings to the program, which is this one."""
    csv.field_size_limit(LONGEST_LINE)
    # These are about parts that openpyxl could not save again, and it saves no workbook it reads.
    warnings.filterwarnings("ignore", module=r"openpyxl\.(reader|styles|worksheet\._reader)")


def main() -> None:
    """Run the command, and give any fault of the user's or the system's one line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Like Ctrl-C, a request to end lets unfinished files be removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        try:
            app(prog_name="dialnorm")
        finally:
            sys.stdout.flush()
    except DialnormError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        # Python would try again to write what is left, and report that too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = " Free some space, or write elsewhere." if is_full else " Check the path."
        sys.exit(f"Error: {place}{error.strerror or error}.{remedy * bool(is_full or place)}")
