"""TAVST's training step in plain PyTorch, written straight from the paper's equations.

It loops over rounds and words, takes the softmax over padding too, and asks for one reward at a
time. It shares only the parameters with the real step, which the tests hold to it.
"""

import torch
import torch.nn.functional as F

END, UNKNOWN = 0, 1


def unroll(decoder, state, context, forced=None, choose=None):
    """Equations 6 and 7: words, logits, states and a mask, each [sentences, places, ...]."""
    weight = decoder.from_word.weight
    if context is not None:
        weight = torch.cat([weight, decoder.from_context.weight], 1)
    word = torch.full((len(state),), END, device=state.device)
    going, steps = torch.ones_like(word, dtype=torch.bool), []
    for place in range(decoder.max_words + 1):
        inputs = F.embedding(word, decoder.embedding)
        if context is not None:
            inputs = torch.cat([inputs, context], 1)
        recurrent = decoder.from_state
        state = torch.gru_cell(
            inputs, state, weight, recurrent.weight, decoder.from_word.bias, recurrent.bias
        )
        hidden = decoder.dropout(torch.tanh(decoder.readout(state)))
        logits = F.linear(hidden, decoder.embedding, decoder.word_bias)
        if forced is not None:
            word = forced[:, place]
        else:
            word = choose(logits.detach(), place) * going * (place < decoder.max_words)
        steps.append((word, logits, state, going))
        going = going & (word != END)
        if not going.any():
            break
    return [torch.stack(column, 1) for column in zip(*steps, strict=True)]


def greedy(logits, place):
    logits = logits.clone()
    logits[:, UNKNOWN] = -torch.inf
    if place == 0:
        logits[:, END] = -torch.inf
    return logits.argmax(1)


def sample(logits, place):
    return torch.multinomial(logits.float().softmax(1), 1)[:, 0]


def nll(words, logits):
    return F.cross_entropy(logits.flatten(0, 1), words.flatten(), reduction="none").view_as(words)


def mle(decoder, state, context, sentences):
    """Equation 8, per word."""
    words, logits, _, mask = unroll(decoder, state, context, sentences)
    return nll(words, logits)[mask].mean()


def encode(model, features):
    """Equation 1."""
    features = model.standardise(features)
    states, _ = model.encoder.gru(features)
    return model.encoder.dropout(F.relu(states + model.encoder.residual(features)))


def contexts(model, visual, memory, mask):
    """Equations 2 to 5."""
    a = model.attention
    affinity = torch.tanh(memory @ a.affinity.weight @ visual.mT) * mask[..., None]
    photos = torch.tanh(a.photo(visual) + affinity.mT @ a.topic(memory))
    topics = torch.tanh(a.topic(memory) + affinity @ a.photo(visual))
    on_photos = a.photo_score(photos)[..., 0].softmax(1)
    on_topics = a.topic_score(topics)[..., 0].masked_fill(~mask, -torch.inf).softmax(1)
    attended = torch.cat([on_photos[:, None] @ visual, on_topics[:, None] @ memory], 2)
    joined = torch.cat([visual, attended.expand(-1, visual.shape[1], -1)], 2)
    weight = torch.cat([model.own.weight, model.shared.weight], 1)
    return F.linear(joined, weight, model.own.bias).flatten(0, 1)


def story_loss(objective, context, batch, alpha, reward, samples):
    """Equation 10, with REINFORCE for equation 9. Also the baseline's squared error."""
    decoder, start = objective.model.decoder, torch.zeros_like(context)
    loss = (1 - alpha) * mle(decoder, start, context, batch.sentences)
    if not alpha:
        return loss, torch.zeros(0, device=loss.device)
    words, logits, states, mask = unroll(decoder, start, context, next(samples, None), sample)
    pairs = zip(words, batch.texts, strict=True)
    rewards = torch.tensor([reward(sentence[None], [truth])[0] for sentence, truth in pairs])
    expected = objective.baseline(states.detach())[..., 0]
    advantage = rewards.to(loss)[:, None] - expected
    loss = loss + alpha * (advantage.detach() * nll(words, logits))[mask].mean()
    return loss, advantage[mask].square()


def plain_loss(objective, batch, alpha, reward, samples=()):
    """Equations 11 to 14. `samples` replace each round's random ones, if given."""
    model, recipe, samples = objective.model, objective.recipe, iter(samples)
    visual = encode(model, batch.features)
    if not model.shape.topic_words:
        context = model.own(visual).flatten(0, 1)
        loss, errors = story_loss(objective, context, batch, alpha, reward, samples)
        return loss + (errors.mean() if alpha else 0)
    source, losses, errors = visual, [], []
    for number in range(model.shape.iterations + 1):
        agent = model.updating_agent if number else model.initial_agent
        start = torch.tanh(agent.start(source.flatten(1)))
        topic = mle(agent.decoder, start, None, batch.titles)
        _, _, memory, mask = unroll(agent.decoder, start, None, choose=greedy)
        context = contexts(model, visual, memory, mask)
        story, error = story_loss(objective, context, batch, alpha, reward, samples)
        share = recipe.lambda_2 if number else recipe.lambda_1
        losses.append(share * story + (1 - share) * topic)
        errors.append(error)
        if number < model.shape.iterations:
            with torch.no_grad():
                start = torch.zeros_like(context)
                _, _, states, mask = unroll(model.decoder, start, context, choose=greedy)
                source = states[torch.arange(len(states)), mask.sum(1) - 1].view_as(visual)
    initial, *updates = losses
    loss = recipe.beta * initial + (1 - recipe.beta) * sum(updates) if updates else initial
    return loss + (torch.cat(errors).mean() if alpha else 0)
