import pytest
import torch

from engine.recurrent.storyteller import Shape
from engine.srt.generator import Generator
from tests.training.tavst.plain import mle, nll, unroll
from tests.training.toys import assert_same_gradients, random_batch, random_sentences
from training.srt.objective import Objective, scheduled_inputs
from training.srt.recipe import SrtRecipe


@pytest.fixture
def tiny():
    torch.manual_seed(2)
    generator = Generator(Shape(6, 9, 8, 5, 6, feature_length=2))
    objective = Objective(generator, 7)
    for parameter in objective.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return objective, random_batch(generator.shape)


def photo_states(generator, features):
    """Batch norm and the encoder, a photo at a time."""
    x = generator.standardise(features) @ generator.project.weight.T
    x = (x - x.mean((0, 1))) / (x.var((0, 1), correction=0) + 1e-5).sqrt()
    x = x * generator.norm.weight + generator.norm.bias
    states = [torch.zeros(len(x), 8)]
    for photo in x.unbind(1):
        states.append(torch.gru_cell(photo, states[-1], *generator.encoder.parameters()))
    return torch.stack(states[1:], 1).flatten(0, 1)


def last_state(lstm, inputs):
    state = (torch.zeros(1, 7), torch.zeros(1, 7))
    for vector in inputs:
        state = torch.lstm_cell(vector[None], state, *lstm.parameters())
    return state[0][0]


def paired(critic, photo, sentence):
    """Equations 9 to 12."""
    words = [*sentence[sentence > 0], 0]
    read = last_state(critic.lstm, [critic.embedding.weight[word] for word in words])
    return critic.classify(critic.photo(photo).tanh() * critic.sentence(read).tanh()).softmax(0)


def styled(critic, story):
    """Equations 13 and 14."""
    means = [critic.embedding.weight[s[s > 0]].sum(0) / max(1, (s > 0).sum()) for s in story]
    return critic.classify(last_state(critic.lstm, means)).softmax(0)


def test_pretraining_is_the_cross_entropy_of_the_hierarchical_generator(tiny):
    objective, batch = tiny
    starts = photo_states(objective.generator, batch.features)
    expected = mle(objective.generator.decoder, starts, None, batch.sentences)
    assert_same_gradients(objective, objective.pretrain(batch, 0)["loss"], expected)


@pytest.mark.parametrize("lambda_", [0, 0.7, 1])
def test_the_adversarial_step_follows_equations_6_to_15(tiny, lambda_, monkeypatch):
    objective, batch = tiny
    generator, samples = objective.generator, random_sentences(15, 9, 6)
    monkeypatch.setattr(generator.decoder, "write", lambda cue, sample: (samples, None))
    monkeypatch.setattr(torch, "randperm", lambda n, device: torch.arange(n) * 4 % n)
    photos, true = generator.standardise(batch.features).flatten(0, 1), batch.sentences
    by_photo = torch.stack(
        [
            torch.stack([paired(objective.multimodal, *p) for p in zip(photos, told, strict=True)])
            for told in (true, true[torch.arange(15) - 5], samples)
        ]
    )
    by_story = torch.stack(
        [
            torch.stack([styled(objective.style, story) for story in told.split(5)])
            for told in (true, true[torch.arange(15) * 4 % 15], samples)
        ]
    )
    rewards = lambda_ * by_photo[2, :, 0] + (1 - lambda_) * by_story[2, :, 0].repeat_interleave(5)
    starts = photo_states(generator, batch.features)
    words, logits, _, mask = unroll(generator.decoder, starts, None, samples)
    expected = ((rewards - rewards.mean()).detach()[:, None] * nll(words, logits))[mask].sum() / 3
    for verdicts, share in ((by_photo, lambda_), (by_story, 1 - lambda_)):
        if share:
            expected = expected - torch.stack([verdicts[c, :, c] for c in range(3)]).log().mean()
    assert_same_gradients(objective, objective.adversarial(batch, lambda_)["loss"], expected)


def test_warming_up_trains_only_the_critics(tiny):
    objective, batch = tiny
    objective.warm_up(batch)["loss"].backward()
    for name, parameter in objective.named_parameters():
        assert (parameter.grad is None) == name.startswith("generator")


def test_scheduled_sampling_feeds_back_that_share_of_the_generators_words(tiny):
    generator = tiny[0].generator
    generator.decoder.word_bias.data[8] = 99
    sentences = random_sentences(1000, 8, 6)
    cue = generator.plan(torch.randn(200, 5, 6)).cue
    inputs = scheduled_inputs(generator.decoder, cue, sentences, 0.25)
    assert set(inputs[inputs != sentences].tolist()) == {8}
    assert (inputs == 8).sum() / (sentences > 0).sum() == pytest.approx(0.25, abs=0.03)


def test_the_defaults_are_the_papers():
    r = SrtRecipe()
    assert (r.hidden, r.critic_hidden, r.lambda_, r.BACKBONE) == (1000, 512, 0.7, "vgg16")
    assert (r.learning_rate, r.adversarial_learning_rate) == (5e-4, 5e-5)
    assert SrtRecipe.choose(changes=["lambda=0.3"]).lambda_ == 0.3
