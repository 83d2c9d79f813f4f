"""Alignment of dialect text with its normalization, by word and by character."""
