"""Measures how much normalization helps taggers of the standard languages."""
