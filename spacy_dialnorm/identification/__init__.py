"""Dialect identification of sentences and documents."""
