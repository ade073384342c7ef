"""Show, Reward and Tell's losses: cross-entropy, the critics', and the policy gradient."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from engine.recurrent.decoder import Cue, Decoder, Pen, draw
from engine.recurrent.vocabulary import END, lengths
from engine.srt.generator import Generator
from training.likelihood import cross_entropy, weighted_nll
from training.run import Batch
from training.srt.critics import GENERATED, TRUE, MultimodalCritic, StyleCritic


class Objective(nn.Module):
    """The generator, with the critics that only training needs."""

    def __init__(self, generator: Generator, critic_hidden: int) -> None:
        super().__init__()
        shape, self.generator = generator.shape, generator
        self.multimodal = MultimodalCritic(shape.features, shape.words, critic_hidden)
        self.style = StyleCritic(shape.words, critic_hidden)

    def pretrain(self, batch: Batch, sampling: float) -> dict[str, Tensor]:
        """`sampling` is the chance that a word fed back is the generator's own."""
        decoder, cue = self.generator.decoder, self.generator.plan(batch.features).cue
        inputs = scheduled_inputs(decoder, cue, batch.sentences, sampling) if sampling else None
        return {"loss": cross_entropy(decoder, cue, batch.sentences, inputs)}

    def warm_up(self, batch: Batch) -> dict[str, Tensor]:
        """Both critics alone, against the generator as it is."""
        with torch.no_grad():
            cue = self.generator.eval().plan(batch.features).cue
        losses, _ = self.judge(batch, self.generator.decoder.write(cue, sample=True)[0], 0.5)
        return {"loss": losses["multimodal"] + losses["style"], **losses}

    def adversarial(self, batch: Batch, lambda_: float) -> dict[str, Tensor]:
        """One step for each side, on the same samples. No gradient crosses between them."""
        decoder, cue = self.generator.decoder, self.generator.plan(batch.features).cue
        samples = decoder.write(cue, sample=True)[0]
        losses, rewards = self.judge(batch, samples, lambda_)
        states, rows, places = decoder.read(cue, samples)
        weights = (rewards - rewards.mean())[rows] / len(batch.features)  # equation 6
        losses["policy"] = weighted_nll(decoder, states, samples[rows, places], weights)[0]
        return {
            "loss": torch.stack(list(losses.values())).sum(),
            "reward": rewards.mean(),
            **losses,
        }

    def judge(
        self, batch: Batch, samples: Tensor, lambda_: float
    ) -> tuple[dict[str, Tensor], Tensor]:
        """The critics' losses, and equation 15's reward for each sampled sentence.

        A critic whose share is zero is left out.
        """
        stories, photos = batch.features.shape[:2]
        losses, rewards = {}, torch.zeros(len(samples), device=samples.device)
        if lambda_ > 0:
            seen = self.multimodal.see(self.generator.standardise(batch.features).flatten(0, 1))
            true, generated = self.multimodal.read(torch.cat([batch.sentences, samples])).chunk(2)
            # The batch is shuffled, so the next story's sentences are any other album's.
            unpaired = true.roll(photos if stories > 1 else 1, 0)
            logits = self.multimodal(seen, torch.stack([true, unpaired, generated]))
            losses["multimodal"], chances = _verdict(logits)
            rewards += lambda_ * chances
        if lambda_ < 1:
            shuffled = batch.sentences[torch.randperm(len(samples), device=samples.device)]
            paragraphs = torch.cat([batch.sentences, shuffled, samples]).unflatten(0, (-1, photos))
            losses["style"], chances = _verdict(self.style(paragraphs).unflatten(0, (3, stories)))
            rewards += (1 - lambda_) * chances.repeat_interleave(photos)
        return losses, rewards


def _verdict(logits: Tensor) -> tuple[Tensor, Tensor]:
    """From [true class, examples, 3]: the loss, and how true each generated example seems."""
    classes = torch.arange(3, device=logits.device).repeat_interleave(logits.shape[1])
    loss = F.cross_entropy(logits.flatten(0, 1).float(), classes)
    return loss, logits[GENERATED].detach().float().softmax(1)[:, TRUE]


@torch.no_grad()
def scheduled_inputs(decoder: Decoder, cue: Cue, sentences: Tensor, chance: float) -> Tensor:
    """The true words, each replaced at that chance by one drawn given the inputs before it."""
    pen, inputs, counts = Pen(decoder, cue), sentences.clone(), lengths(sentences)
    state, word = cue.state.clone(), torch.full_like(counts, END)
    for place in range(int(counts.max()) - 1):
        rows = (place < counts - 1).nonzero()[:, 0]
        state[rows] = pen.step(word[rows], state[rows], cue.gates[rows])
        own = rows[torch.rand(len(rows), device=rows.device) < chance]
        if len(own):
            inputs[own, place] = draw(pen.logits(state[own]))
        word = inputs[:, place]
    return inputs
