"""TAVST's losses: equations 8 to 14."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from engine.recurrent.decoder import Cue
from engine.tavst.model import Round, Tavst
from training.likelihood import cross_entropy, weighted_nll
from training.run import Batch
from training.tavst.recipe import TavstRecipe

# Scores sampled sentences [sentences, places], each against its true sentence.
Reward = Callable[[Tensor, Sequence[str]], np.ndarray]


class Objective(nn.Module):
    """The model, with the reward baseline that only training needs."""

    def __init__(self, model: Tavst, recipe: TavstRecipe, reward: Reward) -> None:
        super().__init__()
        self.model, self.recipe, self._reward = model, recipe, reward
        self.baseline = nn.Linear(model.shape.hidden, 1)
        nn.init.zeros_(self.baseline.weight)
        nn.init.zeros_(self.baseline.bias)

    def topic(self, batch: Batch) -> dict[str, Tensor]:
        """The first stage: the initial topic agent alone."""
        agent = self.model.initial_agent
        cue = agent.cue(self.model.see(batch.features))
        return {"loss": cross_entropy(agent.decoder, cue, batch.titles)}

    def joint(self, batch: Batch, alpha: float) -> dict[str, Tensor]:
        """Equation 14. `alpha` is the weight of RL."""
        if not self.model.shape.topic_words:
            return self._story([self.model.plan(batch.features).cue], [1.0], batch, alpha)
        rounds = self.model.converse(self.model.see(batch.features))
        r, updates = self.recipe, len(rounds) - 1
        shares = np.array([r.beta, *[1 - r.beta] * updates] if updates else [1.0])
        lambdas = np.array([r.lambda_1, *[r.lambda_2] * updates])
        cues = [round_.story_cue for round_ in rounds]
        losses = self._story(cues, (shares * lambdas).tolist(), batch, alpha)
        # The updates share an agent and a weight, so they are read as one batch.
        for turns, weight in zip((rounds[:1], rounds[1:]), shares * (1 - lambdas), strict=False):
            losses["topic"] = _topic_loss(turns, batch.titles)
            losses["loss"] = losses["loss"] + float(weight) * len(turns) * losses["topic"]
        return losses

    def _story(
        self, cues: list[Cue], shares: list[float], batch: Batch, alpha: float
    ) -> dict[str, Tensor]:
        """Equation 10 for all the rounds in one pass, each with its share of the loss."""
        decoder, cue, rounds = self.model.decoder, Cue.join(cues), len(cues)
        sentences = batch.sentences.repeat(rounds, 1)
        mix = [(1 - alpha) * share for share in shares]
        if alpha:
            samples = decoder.write(cue, sample=True)[0]
            scores = self._reward(samples, batch.texts * rounds)
            cue, sentences = Cue.join([cue, cue]), torch.cat([sentences, samples])
            mix += [alpha * share for share in shares]
        states, rows, places = decoder.read(cue, sentences)
        # A round's true sentences are a group, and so are its samples. Each counts by its mean.
        groups = rows // len(batch.sentences)
        weights = (torch.tensor(mix, device=rows.device) / groups.bincount())[groups]
        losses = {}
        if alpha:
            rewards = torch.tensor(scores, dtype=weights.dtype, device=rows.device)
            sampled = groups >= rounds
            expected = self.baseline(states[sampled].detach())[:, 0]
            advantages = rewards[rows[sampled] - len(samples)] - expected
            weights[sampled] *= advantages.detach()
            losses = {"reward": rewards.mean(), "baseline": advantages.square().mean()}
        total, nll = weighted_nll(decoder, states, sentences[rows, places], weights)
        story = nll[groups == rounds - 1].mean()
        return {"loss": total + losses.get("baseline", 0), "story": story, **losses}


def _topic_loss(rounds: list[Round], titles: Tensor) -> Tensor:
    cue = Cue.join([round_.topic_cue for round_ in rounds])
    return cross_entropy(rounds[0].agent.decoder, cue, titles.repeat(len(rounds), 1))
