"""The visual encoder, and the topic and story agents that revise each other."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.recurrent.decoder import Cue, Decoder
from engine.recurrent.storyteller import PHOTOS, Plan, Shape, Storyteller
from engine.recurrent.vocabulary import lengths
from engine.tavst.attention import CoAttention

MAX_TOPIC_WORDS = 8


class VisualEncoder(nn.Module):
    """Equation 1."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.gru = nn.GRU(shape.features, shape.hidden // 2, batch_first=True, bidirectional=True)
        self.residual = nn.Linear(shape.features, shape.hidden, bias=False)  # W_f
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, features: Tensor) -> Tensor:
        return self.dropout(F.relu(self.gru(features)[0] + self.residual(features)))


class TopicAgent(nn.Module):
    """Writes the topic from a vector per photo: visual contexts, or the story's last states."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.start = nn.Linear(PHOTOS * shape.hidden, shape.hidden)
        self.decoder = Decoder(
            shape.topic_words, shape.embedding, shape.hidden, MAX_TOPIC_WORDS, shape.dropout, 0
        )

    def cue(self, source: Tensor) -> Cue:
        """The paper concatenates five vectors. Any other number is resampled to five."""
        photos = source.shape[1]
        if photos != PHOTOS:
            source = source.repeat_interleave(PHOTOS, 1).unflatten(1, (PHOTOS, photos)).mean(2)
        return self.decoder.starting_at(self.start(source.flatten(1)).tanh())

    def remember(self, cue: Cue, topics: Tensor) -> tuple[Tensor, Tensor]:
        """The topic memory [stories, places, hidden], and which places are present."""
        states, rows, places = self.decoder.read(cue, topics)
        counts = lengths(topics)
        present = torch.arange(int(counts.max()), device=counts.device) < counts[:, None]
        memory = states.new_zeros(*present.shape, states.shape[1])
        return memory.index_put((rows, places), states), present


class Round(NamedTuple):
    """One turn of each agent."""

    agent: TopicAgent
    topic_cue: Cue
    topics: Tensor
    story_cue: Cue


class Tavst(Storyteller):
    """With no topic words this is VST, and with no iterations it is TAVST without IU."""

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, context=shape.hidden)
        self.encoder = VisualEncoder(shape)
        self.own = nn.Linear(shape.hidden, shape.hidden)  # the photo's columns of W_fc
        if shape.topic_words:
            self.attention = CoAttention(shape.hidden)
            self.shared = nn.Linear(2 * shape.hidden, shape.hidden, bias=False)  # the rest of W_fc
            self.initial_agent = TopicAgent(shape)
            if shape.iterations:
                self.updating_agent = TopicAgent(shape)

    def see(self, features: Tensor) -> Tensor:
        return self.encoder(self.standardise(features))

    def converse(self, visual: Tensor) -> list[Round]:
        """The initial round and the iterative updates.

        Each agent hears only what the other wrote by itself, in training as in use: under
        teacher forcing the states would give the true title or story away.
        """
        rounds: list[Round] = []
        own, source = self.own(visual), visual
        for number in range(self.shape.iterations + 1):
            if rounds:
                source = self.decoder.write(rounds[-1].story_cue)[1].view(visual.shape)
            agent = self.updating_agent if number else self.initial_agent
            cue = agent.cue(source)
            topics = agent.decoder.write(cue)[0]
            attended = self.attention(visual, *agent.remember(cue, topics))
            contexts = own + self.shared(attended)[:, None]  # equation 5, for each photo
            rounds.append(Round(agent, cue, topics, self.decoder.about(contexts.flatten(0, 1))))
        return rounds

    def plan(self, features: Tensor) -> Plan:
        visual = self.see(features)
        if not self.shape.topic_words:
            return Plan(self.decoder.about(self.own(visual).flatten(0, 1)), None)
        last = self.converse(visual)[-1]
        return Plan(last.story_cue, last.topics)
