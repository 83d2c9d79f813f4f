"""The spaCy pipeline components."""
