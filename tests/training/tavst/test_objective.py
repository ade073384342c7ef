import numpy as np
import pytest
import torch

from engine.recurrent.storyteller import Shape
from engine.tavst.attention import CoAttention
from engine.tavst.model import Tavst
from tests.training.tavst.plain import plain_loss
from tests.training.toys import assert_same_gradients, random_batch
from training.tavst.objective import Objective
from training.tavst.recipe import TavstRecipe

VARIANTS = {"vst": (0, 0), "without IU": (7, 0), "whole": (7, 2)}


def reward(samples, truths):
    return np.array([(int(s.sum()) + len(t)) % 7 / 7 for s, t in zip(samples, truths, strict=True)])


def tiny(topic_words=7, iterations=2):
    torch.manual_seed(1)
    model = Tavst(
        Shape(6, 9, 8, 5, 6, feature_length=2, topic_words=topic_words, iterations=iterations)
    )
    objective = Objective(model, TavstRecipe(lambda_2=0.6), reward)
    for parameter in objective.parameters():  # large, so that drafts differ and end at all places
        torch.nn.init.normal_(parameter, std=0.5)
    return objective, random_batch(model.shape)


@pytest.mark.parametrize("alpha", [0, 0.8])
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_loss_and_every_gradient_match_the_plain_version(variant, alpha):
    objective, batch = tiny(*VARIANTS[variant])
    drawn = []
    objective._reward = lambda samples, truths: (drawn.append(samples), reward(samples, truths))[1]
    loss = objective.joint(batch, alpha)["loss"]
    samples = drawn[0].split(len(batch.sentences)) if alpha else ()
    assert_same_gradients(objective, loss, plain_loss(objective, batch, alpha, reward, samples))


def test_mixed_precision_reaches_every_parameter():
    objective, batch = tiny()
    with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
        objective.joint(batch, 0.8)["loss"].backward()
    assert all(p.grad.isfinite().all() and p.grad.any() for p in objective.parameters())


def test_the_true_story_does_not_reach_the_topic_nor_the_true_title_the_story():
    objective, batch = tiny()
    other = random_batch(objective.model.shape)
    losses = objective.joint(batch, 0)
    assert objective.joint(batch._replace(sentences=other.sentences), 0)["topic"] == losses["topic"]
    assert objective.joint(batch._replace(titles=other.titles), 0)["story"] == losses["story"]


def test_reinforcement_raises_the_reward():
    objective, batch = tiny(0, 0)
    objective._reward = lambda samples, truths: (samples == 4).any(1).numpy().astype(float)
    optimizer, rewards = torch.optim.Adam(objective.parameters(), 0.03), []
    for _ in range(30):
        losses = objective.joint(batch, 1.0)
        losses["loss"].backward()
        optimizer.step()
        optimizer.zero_grad()
        rewards.append(float(losses["reward"]))
    assert np.mean(rewards[-5:]) > max(0.9, np.mean(rewards[:3]))


def test_co_attention_follows_equations_2_to_4_in_the_papers_own_notation():
    torch.manual_seed(0)
    attention, visual, memory = CoAttention(4), torch.randn(1, 5, 4), torch.randn(1, 3, 4)
    w_b, w_v, w_t, w_hv, w_ht = (p.detach().numpy() for p in attention.parameters())
    h_v, h_t = visual[0].numpy().T, memory[0].numpy().T  # a column for each vector
    c = np.tanh(h_t.T @ w_b @ h_v)
    a_v = np.exp(w_hv @ np.tanh(w_v @ h_v + (w_t @ h_t) @ c))[0]
    a_t = np.exp(w_ht @ np.tanh(w_t @ h_t + (w_v @ h_v) @ c.T))[0]
    expected = np.concatenate([h_v @ a_v / a_v.sum(), h_t @ a_t / a_t.sum()])
    padded = torch.cat([memory, torch.zeros(1, 2, 4)], 1)
    found = attention(visual, padded, torch.arange(5)[None] < 3)
    np.testing.assert_allclose(found[0].detach(), expected, atol=1e-6)


def test_the_defaults_are_the_papers():
    r = TavstRecipe()
    assert (r.hidden, r.batch_size, r.min_count, r.beam, r.iterations) == (512, 64, 3, 3, 2)
    assert (r.lambda_1, r.lambda_2, r.beta, r.alpha) == (0.7, 0.7, 0.3, 0.8)
    assert (r.learning_rate, r.rl_learning_rate, r.BACKBONE) == (2e-4, 2e-5, "resnet152")
