"""Runs a module with the quotation marks taken off its arguments.

A path with spaces needs them in project.yml, and on Windows spaCy passes them on as text.
"""

import runpy
import sys

if __name__ == "__main__":
    sys.argv = [argument.strip('"') for argument in sys.argv[1:]]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
