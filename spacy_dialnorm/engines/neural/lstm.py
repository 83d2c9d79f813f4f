"""An LSTM encoder-decoder with Luong's general attention."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

PAD, START, END = range(3)
_LAYERS = 2

State = tuple[Tensor, ...]


class Encoded(NamedTuple):
    """What the decoder attends to, by source and position."""

    """What the decoder attends to."""

    values: Tensor
    keys: Tensor
    is_padding: Tensor


class EncoderDecoder(nn.Module):
    """A bidirectional LSTM encoder, and an LSTM decoder that attends to it.

    symbols: the size of the alphabet, with the special symbols.
    width: the size of the embeddings and of the states.
    """

    def __init__(self, symbols: int, width: int) -> None:
        super().__init__()
        self.source_embedding = nn.Embedding(symbols, width)
        self.target_embedding = nn.Embedding(symbols, width)
        self.encoder = nn.LSTM(width, width // 2, _LAYERS, batch_first=True, bidirectional=True)
        self.decoder = nn.LSTM(width, width, _LAYERS, batch_first=True)
        self.attention = nn.Linear(width, width, bias=False)
        self.combination = nn.Linear(2 * width, width, bias=False)
        self.output = nn.Linear(width, symbols)
        self.drop = 0.0

    def _dropout(self, values: Tensor) -> Tensor:
        return dropout(values, self.drop, self.training)

    def encode(self, sources: Tensor) -> tuple[Encoded, State]:
        """The encoding of the padded `sources`, and the decoder's first state."""
        is_padding = sources == PAD
        lengths = (~is_padding).sum(1).cpu()
        embedded = self._dropout(self.source_embedding(sources))
        packed, state = self.encoder(
            pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
        )
        values = pad_packed_sequence(packed, batch_first=True)[0]
        # Each decoder layer starts from both directions of the same encoder layer.
        state = tuple(torch.cat([part[0::2], part[1::2]], 2) for part in state)
        return Encoded(values, self.attention(values), is_padding[:, None]), state

    def decode(self, previous: Tensor, encoded: Encoded, state: State) -> tuple[Tensor, State]:
        """The log probabilities of the symbol after each of `previous`."""
        hidden, state = self.decoder(self._dropout(self.target_embedding(previous)), state)
        scores = (hidden @ encoded.keys.mT).masked_fill(encoded.is_padding, -torch.inf)
        context = scores.softmax(2) @ encoded.values
        combined = self.combination(torch.cat([context, hidden], 2)).tanh()
        return self.output(self._dropout(combined)).log_softmax(2), state

    @torch.no_grad()
    def search(self, sources: Tensor, beams: int, steps: int) -> tuple[Tensor, Tensor]:
        """Beam search: the symbols and their log probabilities, by source, rank and step."""
        count, device = len(sources), sources.device
        encoded, state = self.encode(sources)
        encoded = Encoded(*(part.repeat_interleave(beams, 0) for part in encoded))
        state = tuple(part.repeat_interleave(beams, 1) for part in state)
        symbols = torch.full((count * beams, 1), START, device=device)
        log_probs = torch.zeros(count * beams, 1, device=device)
        log_probs.view(count, beams)[:, 1:] = -torch.inf
        first_rows = torch.arange(count, device=device)[:, None] * beams
        ended = torch.zeros(count * beams, dtype=torch.bool, device=device)
        for _ in range(steps):
            following, state = self.decode(symbols[:, -1:], encoded, state)
            following = following[:, 0]
            following[:, [PAD, START]] = -torch.inf
            following[ended] = -torch.inf
            following[ended, END] = 0.0
            totals = log_probs.sum(1, keepdim=True) + following
            best = totals.view(count, -1).topk(beams).indices
            rows = (first_rows + best // totals.shape[1]).flatten()
            chosen = (best % totals.shape[1]).flatten()
            symbols = torch.cat([symbols[rows], chosen[:, None]], 1)
            log_probs = torch.cat([log_probs[rows], following[rows, chosen, None]], 1)
            state = tuple(part[:, rows] for part in state)
            ended = chosen == END
            if ended.all():
                break
        possible = log_probs.sum(1, keepdim=True).isfinite()
        symbols = symbols.where(possible, PAD)
        return symbols.view(count, beams, -1)[..., 1:], log_probs.view(count, beams, -1)[..., 1:]
