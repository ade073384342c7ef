"""TAVST's hyper-parameters. The paper does not give the epochs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from training.recipe import SMALL, Recipe, between


@dataclass(frozen=True)
class TavstRecipe(Recipe):
    BACKBONE: ClassVar[str] = "resnet152"
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "vst": {"topics": False, "iterations": 0},
        "no-iu": {"iterations": 0},
        "mle": {"rl_epochs": 0},
        "small": SMALL
        | {"topic_epochs": 2, "joint_epochs": 5, "rl_epochs": 0.5, "rl_learning_rate": 2e-4},
        "starter": SMALL
        | {
            "stand_ins": True,
            "batch_size": 48,
            "topic_epochs": 1,
            "joint_epochs": 6,
            "rl_epochs": 0,
        },
    }

    topics: bool = True
    iterations: int = between(2, 0, 10)  # N_iter
    alpha: float = between(0.8, 0, 1)  # RL against MLE, in the last stage
    lambda_1: float = between(0.7, 0, 1)  # story against topic, in the initial round
    lambda_2: float = between(0.7, 0, 1)  # and in the iterative updates
    beta: float = between(0.3, 0, 1)  # the initial round against the updates
    learning_rate: float = between(2e-4, 0, 1)
    rl_learning_rate: float = between(2e-5, 0, 1)
    topic_epochs: float = between(5.0, 0, 10**4)
    joint_epochs: float = between(30.0, 0, 10**4)
    rl_epochs: float = between(10.0, 0, 10**4)
