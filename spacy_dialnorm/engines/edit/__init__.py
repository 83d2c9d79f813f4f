"""The default engine: tag character edits, then rank the candidates."""
