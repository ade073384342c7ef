"""A GRU that writes sentences: the topic agent, the story agent and the generator are each one."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.recurrent import gru
from engine.recurrent.vocabulary import END, UNKNOWN, lengths


class Cue(NamedTuple):
    """What a decoder is told about each sentence to write."""

    state: Tensor  # [sentences, hidden]: where it starts
    gates: Tensor  # [sentences, 3 * hidden]: the context's share of the gates, at every word

    def take(self, rows: Tensor) -> "Cue":
        return Cue(self.state.index_select(0, rows), self.gates.index_select(0, rows))

    @staticmethod
    def join(cues: Sequence["Cue"]) -> "Cue":
        return Cue(torch.cat([c.state for c in cues]), torch.cat([c.gates for c in cues]))


class Reading(NamedTuple):
    """The state before each word of some sentences, padding left out."""

    states: Tensor  # [words, hidden]
    rows: Tensor  # [words]: the sentence
    places: Tensor  # [words]: the place in it


class Decoder(nn.Module):
    """s_t = GRU(s_t-1, [w_t-1, context]) and p(w_t) = softmax(MLP(s_t)).

    The MLP's last layer is the word embedding.
    """

    def __init__(
        self, words: int, embedding: int, hidden: int, max_words: int, dropout: float, context: int
    ) -> None:
        super().__init__()
        self.max_words = max_words
        self.embedding = nn.Parameter(torch.randn(words, embedding) * 0.1)
        self.from_word = nn.Linear(embedding, 3 * hidden)
        self.from_state = nn.Linear(hidden, 3 * hidden)
        self.from_context = nn.Linear(context, 3 * hidden, bias=False) if context else None
        self.readout = nn.Linear(hidden, embedding)
        self.word_bias = nn.Parameter(torch.zeros(words))
        self.dropout = nn.Dropout(dropout)
        # Rows as small as an output layer wants are too faint as inputs for the usual weights.
        nn.init.normal_(self.from_word.weight, std=4 * embedding**-0.5)

    def starting_at(self, state: Tensor) -> Cue:
        return Cue(state, state.new_zeros(len(state), self.from_word.out_features))

    def about(self, context: Tensor) -> Cue:
        assert self.from_context is not None
        gates = self.from_context(context)
        return Cue(gates.new_zeros(len(gates), self.from_state.in_features), gates)

    def read(self, cue: Cue, sentences: Tensor, inputs: Tensor | None = None) -> Reading:
        """Teacher forcing. `inputs` are fed in place of the sentences' own words, if given."""
        longest_first = lengths(sentences).sort(descending=True, stable=True)
        steps = torch.arange(int(longest_first.values[0]), device=sentences.device)
        present = steps[:, None] < longest_first.values
        places, ranks = present.nonzero(as_tuple=True)
        rows = longest_first.indices[ranks]
        previous = F.pad(sentences if inputs is None else inputs, (1, 0), value=END)[rows, places]
        # A batch repeats its words, so each goes through the input layer once.
        distinct, which = previous.unique(return_inverse=True)
        gates = self.from_word(self.embedding.index_select(0, distinct)).index_select(0, which)
        gates = gates + cue.gates.index_select(0, rows)
        start = cue.state.index_select(0, longest_first.indices)
        weight, bias = self.from_state.weight.to(gates), self.from_state.bias.to(gates)
        return Reading(gru.run(gates, start, weight, bias, present.sum(1).tolist()), rows, places)

    def outputs(self, states: Tensor) -> Tensor:
        """What the word embedding turns into logits."""
        return self.dropout(self.readout(states).tanh())

    @torch.no_grad()
    def write(self, cue: Cue, *, sample: bool = False) -> tuple[Tensor, Tensor]:
        """Sentences, greedy or drawn from the model, and the state at which each ended."""
        pen, (state, gates) = Pen(self, cue), cue
        rows = torch.arange(len(state), device=state.device)
        sentences, last = rows.new_full((len(rows), self.max_words + 1), END), state.clone()
        word = sentences[:, 0]
        for place in range(self.max_words + 1):
            last[rows] = state = pen.step(word, state, gates)
            if place == self.max_words:
                break
            logits = pen.logits(state)
            if not sample:
                logits[:, UNKNOWN if place else slice(UNKNOWN + 1)] = -torch.inf
            sentences[rows, place] = word = draw(logits) if sample else likeliest(logits)
            going = (word != END).nonzero()[:, 0]
            if len(going) == 0:
                break
            if len(going) < len(rows):
                rows, word, (state, gates) = rows[going], word[going], Cue(state, gates).take(going)
        return sentences, last


class Pen:
    """A decoder's weights, cast once to the cue's precision, for writing without gradients."""

    def __init__(self, decoder: Decoder, cue: Cue) -> None:
        def cast(weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
            return weight.detach().to(cue.gates), bias.detach().to(cue.gates)

        self._word = cast(decoder.from_word.weight, decoder.from_word.bias)
        self._state = cast(decoder.from_state.weight, decoder.from_state.bias)
        self._readout = cast(decoder.readout.weight, decoder.readout.bias)
        self._output = cast(decoder.embedding, decoder.word_bias)

    def step(self, word: Tensor, state: Tensor, gates: Tensor) -> Tensor:
        inputs = F.linear(self._output[0].index_select(0, word), *self._word).add_(gates)
        return gru.step(inputs, state, *self._state)

    def logits(self, state: Tensor) -> Tensor:
        return F.linear(F.linear(state, *self._readout).tanh_(), *self._output)


_BLOCK = 64


def _blocks(scores: Tensor, filler: float) -> Tensor:
    """[rows, words] -> [rows, blocks, _BLOCK]. Reducing blocks vectorises; a search does not."""
    if spare := -scores.shape[1] % _BLOCK:
        scores = F.pad(scores, (0, spare), value=filler)
    return scores.unflatten(1, (-1, _BLOCK))


def likeliest(logits: Tensor) -> Tensor:
    """`argmax` of each row."""
    blocks = _blocks(logits, -torch.inf)
    block = blocks.amax(2).argmax(1)
    return block * _BLOCK + blocks[torch.arange(len(block)), block].argmax(1)


def draw(logits: Tensor) -> Tensor:
    """A word from each row's softmax: first a block of words, then one within it."""
    blocks = _blocks(logits.softmax(1), 0.0)
    block = torch.multinomial(blocks.sum(2).float(), 1)[:, 0]
    within = torch.multinomial(blocks[torch.arange(len(block)), block].float(), 1)[:, 0]
    return block * _BLOCK + within
