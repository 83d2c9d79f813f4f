"""A Hugging Face model with its tokenizer."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    BartConfig,
    ByT5Tokenizer,
    GenerationConfig,
)
from transformers.utils import logging

from ...errors import DialnormError
from .guard import UNKNOWN
from .hypotheses import Hypothesis
from .neural_engine import Lesson
from .special_tokens import special_tokens

_IGNORED = -100
_CONTROL_POSITIONS = 128
_CACHE_SIZE = 200_000
# One msgpack value holds less than 4 GiB.
_SHARD_SIZE = "1GB"


class Checkpoint:
    """A Hugging Face encoder-decoder and its tokenizer, as a `Network`.

    module: the encoder-decoder.
    tokenizer: its tokenizer.
    max_length: the most tokens in an input or an output, not counting the control text.
    """

    def __init__(self, module: Any, tokenizer: Any, max_length: int) -> None:
        self.module, self.tokenizer, self.max_length = module, tokenizer, max_length
        self._special = special_tokens(tokenizer, module.generation_config)
        # All else is dropped: a summarizer's least length or ban on repeats would force changes.
        module.generation_config = GenerationConfig(
            decoder_start_token_id=self._special.start,
            forced_bos_token_id=module.generation_config.forced_bos_token_id,
            eos_token_id=self._special.end,
            pad_token_id=tokenizer.pad_token_id,
        )
        self._sizes: dict[str, int | None] = {}
        self._token_texts: dict[int, str] = {}

    @classmethod
    def from_name(cls, name: str, max_length: int, **options: bool) -> "Checkpoint":
        """Load `name`, from the hub or a folder. `options` go to `from_pretrained`."""
        try:
            # spaCy's optimizer works in single precision.
            module = AutoModelForSeq2SeqLM.from_pretrained(
                name, dtype=torch.float32, trust_remote_code=False, **options
            )
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            return cls(module, tokenizer, max_length)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise DialnormError(
                f"Cannot load '{name}'. Give the name or the folder of a Hugging Face "
                f"encoder-decoder that needs no code of its own. {cause}"
            ) from error

    @classmethod
    def untrained(cls, max_length: int) -> "Checkpoint":
        """A small byte-level BART. With its absolute positions it learns to copy within a few
        hundred steps, which a T5 does not."""
        tokenizer = ByT5Tokenizer(extra_ids=0)
        config = BartConfig(
            vocab_size=len(tokenizer),
            max_position_embeddings=max_length + _CONTROL_POSITIONS,
            d_model=96,
            encoder_layers=2,
            decoder_layers=2,
            encoder_attention_heads=4,
            decoder_attention_heads=4,
            encoder_ffn_dim=192,
            decoder_ffn_dim=192,
            activation_function="relu",
            dropout=0.0,
            init_std=0.06,
            bos_token_id=None,
            forced_eos_token_id=None,
            eos_token_id=tokenizer.eos_token_id,
            pad_token_id=tokenizer.pad_token_id,
            decoder_start_token_id=tokenizer.pad_token_id,
        )
        return cls(AutoModelForSeq2SeqLM.from_config(config), tokenizer, max_length)

    def add_control_tokens(self, controls: Iterable[str]) -> None:
        """Make each control text one new token. A small model cannot learn to skip its bytes."""
        if self.tokenizer.add_tokens(list(map(_control_token, controls)), special_tokens=True):
            self.module.resize_token_embeddings(len(self.tokenizer), mean_resizing=False)

    def prefix(self, control: str) -> str:
        """What goes before an input: the control text's token if it has one, or else the text."""
        token = _control_token(control)
        return token if token in self.tokenizer.added_tokens_encoder else f"{control} "

    def make_room(self, controls: Iterable[str]) -> None:
        """Lower `max_length` so that a window fits the model after any of the control texts."""
        if positions := getattr(self.module.config, "max_position_embeddings", None):
            longest = max((len(self._encode(self.prefix(text))) for text in controls), default=0)
            self.max_length = min(self.max_length, positions - longest)

    def save_pretrained(self, folder: Path) -> None:
        """Write the model and its tokenizer to `folder`, for `transformers` to load."""
        self.module.save_pretrained(folder, max_shard_size=_SHARD_SIZE)
        self.tokenizer.save_pretrained(folder)

    def to_data(self) -> dict[str, Any]:
        """The content of each file that `save_pretrained` writes, by its name."""
        with _scratch_folder() as folder:
            self.save_pretrained(folder)
            return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}

    @classmethod
    def from_data(cls, data: dict[str, Any], max_length: int) -> "Checkpoint":
        """The checkpoint that `to_data` gave `data` for."""
        with _scratch_folder() as folder:
            for name, content in data.items():
                (folder / Path(name).name).write_bytes(content)
            return cls.from_name(str(folder), max_length, use_safetensors=True)

    def _encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def _decode(self, ids: Sequence[int]) -> str:
        return self.tokenizer.decode(
            ids, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )

    def size(self, text: str) -> int | None:
        sizes = self._sizes
        if text not in sizes:
            if len(sizes) >= _CACHE_SIZE:
                sizes = self._sizes = {}
            ids = self._encode(f" {text}")
            sizes[text] = len(ids) if self._decode(ids).strip() == text else None
        return sizes[text]

    def _pad(self, rows: Sequence[Sequence[int]], value: int) -> Any:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=value).to(self.module.device)

    def _inputs(self, sources: Sequence[str]) -> dict[str, Any]:
        texts = self.tokenizer(list(sources), add_special_tokens=False).input_ids
        rows = [[*self._special.before_source, *ids, *self._special.after_source] for ids in texts]
        return {
            "input_ids": self._pad(rows, self.tokenizer.pad_token_id),
            "attention_mask": self._pad([[1] * len(row) for row in rows], 0),
        }

    def loss(self, lessons: Sequence[Lesson], drop: float) -> Any:
        """The model keeps its own dropout."""
        special, targets = self._special, [lesson.target for lesson in lessons]
        texts = self.tokenizer(text_target=targets, add_special_tokens=False).input_ids
        labels = [[*special.before_target, *ids, special.end][: self.max_length] for ids in texts]
        # Left to itself, mBART would start from the last label, and not as generation does.
        previous = [[special.start, *row[:-1]] for row in labels]
        return self.module(
            **self._inputs([lesson.source for lesson in lessons]),
            decoder_input_ids=self._pad(previous, self.tokenizer.pad_token_id),
            labels=self._pad(labels, _IGNORED),
            use_cache=False,
        ).loss

    @torch.no_grad()
    def generate(self, sources: Sequence[str], beams: int) -> list[list[Hypothesis]]:
        inputs = self._inputs(sources)
        mask = inputs["attention_mask"]
        encoded = self.module.get_encoder()(**inputs)
        states = encoded[0]
        sequences = self.module.generate(
            encoder_outputs=encoded,
            attention_mask=mask,
            max_length=min(self.max_length, 2 * mask.shape[1] + 8),
            num_beams=beams,
            num_return_sequences=beams,
        )
        # A second pass gives the probabilities, without keeping every beam's at every step.
        found: list[list[Hypothesis]] = [[] for _ in sources]
        for rank in range(beams):
            ids = sequences[rank::beams]
            logits = self.module(
                encoder_outputs=(states,),
                attention_mask=mask,
                decoder_input_ids=ids[:, :-1],
                use_cache=False,
            ).logits
            log_probs = logits.gather(2, ids[:, 1:, None])[..., 0] - logits.logsumexp(2)
            for hypotheses, row, values in zip(found, ids[:, 1:].tolist(), log_probs.tolist()):
                if self._special.end in row:
                    end = row.index(self._special.end) + 1
                    hypotheses.append(self._hypothesis(row[:end], values))
        return found

    def _hypothesis(self, ids: Sequence[int], log_probs: Sequence[float]) -> Hypothesis:
        """Group the tokens into words. A bare space counts towards the word that it ends."""
        groups: list[list[int]] = [[]]
        for index, token in enumerate(ids):
            text = self._token_text(token)
            if text[:1].isspace() and not text.isspace():
                groups.append([])
            groups[-1].append(index)
            if text.isspace():
                groups.append([])
        words, sums, pending = [], [], 0.0
        for group in groups:
            tokens = [ids[index] for index in group]
            pending += sum(log_probs[index] for index in group)
            text = self._decode(tokens) + UNKNOWN * (self.tokenizer.unk_token_id in tokens)
            for word in text.split():
                words.append(word)
                sums.append(pending)
                pending = 0.0
        return Hypothesis(words, [*sums[:-1], sum(sums[-1:]) + pending])

    def _token_text(self, token: int) -> str:
        """What a token adds to a text. Decoded alone, it would lose the space before it."""
        if token not in self._token_texts:
            before = self._encode("1")
            self._token_texts[token] = self._decode([*before, token])[len(self._decode(before)) :]
        return self._token_texts[token]


def _control_token(control: str) -> str:
    # No window has a tab, so the same words in a user's text are never read as the token.
    return f"<\t{control}>"


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """For a model on its way to or from a pipeline, which needs no progress bars."""
    shows_progress = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        # Windows cannot delete weights that are still mapped.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    finally:
        if shows_progress:
            logging.enable_progress_bar()
