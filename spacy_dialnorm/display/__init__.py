"""Self-contained HTML: a view of normalized docs, and a report of an evaluation."""

from .view import render

__all__ = ["render"]
