"""The `dialnorm` command."""

import csv
import errno
import gc
import io
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from ..errors import DialnormError
from ..files.lines import LONGEST_LINE

# Each command is a function of the same name in one of these modules.
_MODULES = {
    **dict.fromkeys(["normalize", "identify", "show", "review"], "annotate"),
    **dict.fromkeys(["convert", "train"], "train"),
    "evaluate": "evaluate",
}


class _Commands(TyperGroup):
    """Imports only the command that is run. Some need spaCy, which is slow to import."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _MODULES:
            return None
        single = typer.Typer(add_completion=False)
        single.command()(getattr(import_module(f".{_MODULES[cmd_name]}", __name__), cmd_name))
        return typer.main.get_command(single)


app = typer.Typer(
    cls=_Commands,
    help="Identify dialects and normalize their spelling.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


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
    if sys.argv[1:2] != ["train"]:
        # Processes share out the work, and a batch makes many containers but no cycles.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        gc.set_threshold(100_000)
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
