"""The two discriminators. Each sorts what it sees into three classes."""

import torch
from torch import Tensor, nn

from engine.recurrent.vocabulary import END, lengths

# "Paired" and "unpaired" for the multi-modal critic; "ground truth" and "random" for the other.
TRUE, SHUFFLED, GENERATED = range(3)


class MultimodalCritic(nn.Module):
    """Does the sentence belong to the photo? Equations 9 to 12."""

    def __init__(self, features: int, words: int, hidden: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, hidden)
        self.lstm = nn.LSTM(hidden, hidden, batch_first=True)
        self.photo = nn.Linear(features, hidden)  # W_x
        self.sentence = nn.Linear(hidden, hidden)  # W_y
        self.classify = nn.Linear(hidden, 3)  # W_m

    def see(self, features: Tensor) -> Tensor:
        return self.photo(features).tanh()

    def read(self, sentences: Tensor) -> Tensor:
        counts = lengths(sentences)
        states = self.lstm(self.embedding(sentences[:, : int(counts.max())]))[0]
        return self.sentence(states[torch.arange(len(states)), counts - 1]).tanh()

    def forward(self, seen: Tensor, read: Tensor) -> Tensor:
        return self.classify(seen * read)


class StyleCritic(nn.Module):
    """Does the paragraph read like a person's story? Equations 13 and 14."""

    def __init__(self, words: int, hidden: int) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(words, hidden, mode="mean", padding_idx=END)
        self.lstm = nn.LSTM(hidden, hidden, batch_first=True)
        self.classify = nn.Linear(hidden, 3)  # W_p

    def forward(self, stories: Tensor) -> Tensor:
        """[stories, sentences, places] -> logits [stories, 3]"""
        means = self.embedding(stories.flatten(0, 1)).unflatten(0, stories.shape[:2])
        return self.classify(self.lstm(means)[0][:, -1])
