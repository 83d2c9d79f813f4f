"""Measures of normalization and identification."""
