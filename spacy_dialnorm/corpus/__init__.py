"""From corpus files to annotated docs."""
