"""The special tokens around a Hugging Face model's input and output."""

from typing import Any, NamedTuple


class SpecialTokens(NamedTuple):
    """The token ids that training and generation must agree on.

    before_source, after_source: what surrounds an input.
    start: the decoder's first input.
    before_target: what the decoder writes before the text.
    end: what it writes after the text.
    """

    before_source: list[int]
    after_source: list[int]
    start: int
    before_target: list[int]
    end: int


def special_tokens(tokenizer: Any, generation_config: Any) -> SpecialTokens:
    """Read the special tokens off a model, and fill in those that its files leave out.

    tokenizer: the model's tokenizer. Its target language defaults to its source language.
    generation_config: the model's generation settings.
    """
    bos, end = tokenizer.bos_token_id, tokenizer.eos_token_id
    if end is None or tokenizer.pad_token_id is None:
        raise ValueError("Its tokenizer has no end token or no padding token.")
    if getattr(tokenizer, "src_lang", None) and not getattr(tokenizer, "tgt_lang", None):
        tokenizer.tgt_lang = tokenizer.src_lang

    def around(empty_text: list[int]) -> tuple[list[int], list[int]]:
        if end in empty_text:
            return empty_text[: empty_text.index(end)], empty_text[empty_text.index(end) :]
        # Built from a sentencepiece file alone, a tokenizer such as Barthez adds nothing.
        return [] if bos is None else [bos], [end]

    before_source, after_source = around(tokenizer("").input_ids)
    before_target, (_, *language) = around(tokenizer(text_target="").input_ids)
    start = generation_config.decoder_start_token_id
    if language and start in (None, bos, end):
        # mBART-cc25 starts from the language code, which its tokenizer puts last.
        start = language[-1]
    elif start is None:
        # The conventions of T5 and of BART.
        start = tokenizer.pad_token_id if bos is None else end
    if generation_config.forced_bos_token_id is not None:
        before_target = [generation_config.forced_bos_token_id]
    return SpecialTokens(before_source, after_source, start, before_target, end)
