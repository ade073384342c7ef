"""TAVST's three stages: the topic agent, both agents by MLE, and both with a METEOR reward."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from torch import Tensor

from engine.recurrent.vocabulary import Vocabulary
from engine.tavst.model import Tavst
from training.loop import Step
from training.metrics.java import meteor
from training.run import Job, Run, start_at_frequencies
from training.tavst.objective import Objective
from training.tavst.recipe import TavstRecipe


def meteor_reward(words: Vocabulary, samples: Tensor, truths: Sequence[str]) -> np.ndarray:
    statistics = meteor("album").statistics(words.decode(samples), [[truth] for truth in truths])
    return meteor("album").evaluate(statistics)[0]


def train_tavst(job: Job, recipe: TavstRecipe) -> dict[str, Any]:
    run = Run("tavst", job, recipe, titled=recipe.topics)
    if recipe.topics:
        model = Tavst(run.shape(topic_words=len(run.topic_words), iterations=recipe.iterations))
        start_at_frequencies(model.initial_agent.decoder, run.titles)
    else:
        model = Tavst(run.shape())
    objective = Objective(model, recipe, partial(meteor_reward, run.words))
    rl_settings = {"alpha": recipe.alpha, "rl_learning_rate": recipe.rl_learning_rate}
    trainer = run.trainer(model, objective, *rl_settings)
    topic_epochs = recipe.topic_epochs if recipe.topics else 0
    run.plan(topic=topic_epochs, joint=recipe.joint_epochs, rl=recipe.rl_epochs)

    def topic(step: Step) -> dict[str, Tensor]:
        return objective.topic(run.batch(step.examples))

    def joint(alpha: float, step: Step) -> dict[str, Tensor]:
        return objective.joint(run.batch(step.examples), alpha)

    trainer.run(run.stage("topic", topic, recipe.learning_rate, pretraining=True, validated=False))
    if model.shape.iterations:
        model.updating_agent.load_state_dict(model.initial_agent.state_dict())
    mle = trainer.run(run.stage("joint", partial(joint, 0), recipe.learning_rate, pretraining=True))
    rl = trainer.run(
        run.stage("rl", partial(joint, recipe.alpha), recipe.rl_learning_rate, identity=rl_settings)
    )
    return run.finish(mle if rl is None else rl)
