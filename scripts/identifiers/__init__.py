"""Trains and measures the dialect identifiers of the bundled models."""
