"""Show, Reward and Tell's hyper-parameters. The paper gives no epochs and no schedules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from training.recipe import SMALL, Recipe, between


@dataclass(frozen=True)
class SrtRecipe(Recipe):
    BACKBONE: ClassVar[str] = "vgg16"
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "no-critics": {"critic_epochs": 0, "adversarial_epochs": 0},
        "no-style": {"lambda_": 1.0},
        "no-multimodal": {"lambda_": 0.0},
        "finetune": {"finetune_epochs": 3},
        "small": SMALL
        | {
            "critic_hidden": 128,
            "pretrain_epochs": 5,
            "critic_epochs": 2,
            "adversarial_epochs": 0.5,
            "adversarial_learning_rate": 2e-4,
        },
    }

    hidden: int = between(1000, 2, 8192)
    critic_hidden: int = between(512, 1, 8192)
    lambda_: float = between(0.7, 0, 1)  # the multi-modal critic against the language-style one
    scheduled_sampling: float = between(0.25, 0, 1)  # its probability, reached at the last step
    learning_rate: float = between(5e-4, 0, 1)
    finetune_learning_rate: float = between(1e-5, 0, 1)
    adversarial_learning_rate: float = between(5e-5, 0, 1)
    pretrain_epochs: float = between(30.0, 0, 10**4)
    finetune_epochs: float = between(0.0, 0, 10**4)
    critic_epochs: float = between(2.0, 0, 10**4)
    adversarial_epochs: float = between(10.0, 0, 10**4)
