"""Runs a pipeline over files of any size, and writes the results in order."""
