"""The taggers that read Arabic in CODA: the bundled one, and CAMeL Tools."""
