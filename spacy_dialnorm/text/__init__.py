"""Words, sentences and spelling forms, independent of any tokenizer."""
