"""From strings to results, with no `Doc` and no tokenizer."""
