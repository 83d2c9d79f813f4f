"""Reruns the systems of the two founding papers, and compares all engines."""
