"""Co-attention between the photos and the topic: equations 2 to 4."""

import torch
from torch import Tensor, nn


class CoAttention(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.affinity = nn.Linear(hidden, hidden, bias=False)  # W_b
        self.photo = nn.Linear(hidden, hidden, bias=False)  # W_v
        self.topic = nn.Linear(hidden, hidden, bias=False)  # W_t
        self.photo_score = nn.Linear(hidden, 1, bias=False)  # w_hv
        self.topic_score = nn.Linear(hidden, 1, bias=False)  # w_ht

    def forward(self, visual: Tensor, memory: Tensor, present: Tensor) -> Tensor:
        """[stories, photos, hidden] and [stories, places, hidden] -> [stories, 2 * hidden]

        `memory` is zero where `present` is false.
        """
        affinity = (memory @ self.affinity(visual).mT).tanh()  # [stories, places, photos]
        photo, topic = self.photo(visual), self.topic(memory)
        photo_scores = self.photo_score((photo + affinity.mT @ topic).tanh())
        topic_scores = self.topic_score((topic + affinity @ photo).tanh())
        topic_scores = topic_scores.masked_fill(~present[..., None], -torch.inf)
        photos = (photo_scores.softmax(1) * visual).sum(1)
        return torch.cat([photos, (topic_scores.softmax(1) * memory).sum(1)], 1)
