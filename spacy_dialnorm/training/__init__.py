"""What `dialnorm train` does around spaCy's own training."""
