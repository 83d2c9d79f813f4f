"""Engines turn the words of a sentence into aligned normalized words."""
