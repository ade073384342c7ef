"""Show, Reward and Tell's stages: pre-training, fine-tuning the CNN, critics, and both sides."""

from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from engine.errors import AlbumtaleError
from engine.recurrent.backbones import ConvNet, load_picture
from engine.srt.generator import Generator
from training.loop import Step, Trainer
from training.run import Job, Run
from training.srt.objective import Objective
from training.srt.recipe import SrtRecipe

_PHOTOS_AT_ONCE = 16


def train_srt(job: Job, recipe: SrtRecipe) -> dict[str, Any]:
    run = Run("srt", job, recipe)
    if recipe.finetune_epochs and not (run.train.has_photos and isinstance(run.backbone, ConvNet)):
        raise AlbumtaleError("Fine-tuning needs photos, and a VGG or a ResNet as the backbone.")
    objective = Objective(Generator(run.shape()), recipe.critic_hidden)
    rate = recipe.adversarial_learning_rate
    settings = {"lambda_": recipe.lambda_, "adversarial_learning_rate": rate}
    trainer = run.trainer(objective.generator, objective, *settings)
    run.plan(
        pretrain=recipe.pretrain_epochs,
        finetune=recipe.finetune_epochs,
        critics=recipe.critic_epochs,
        adversarial=recipe.adversarial_epochs,
    )

    def pretrain(step: Step) -> dict[str, Tensor]:
        sampling = recipe.scheduled_sampling * step.fraction
        return objective.pretrain(run.batch(step.examples), sampling)

    def critics(step: Step) -> dict[str, Tensor]:
        return objective.warm_up(run.batch(step.examples))

    def adversarial(step: Step) -> dict[str, Tensor]:
        return objective.adversarial(run.batch(step.examples), recipe.lambda_)

    score = trainer.run(run.stage("pretrain", pretrain, recipe.learning_rate, pretraining=True))
    tuned = _finetune(run, trainer, objective, recipe) if run.steps["finetune"] else None
    trainer.run(run.stage("critics", critics, recipe.learning_rate, validated=False))
    final = trainer.run(run.stage("adversarial", adversarial, rate, identity=settings))
    return run.finish(score if final is None and not tuned else final, tuned)


def _finetune(
    run: Run, trainer: Trainer, objective: Objective, recipe: SrtRecipe
) -> dict[str, Tensor]:
    """Train the CNN with the generator, then freeze it and extract the features again."""
    backbone = run.backbone
    assert isinstance(backbone, ConvNet)

    def picture(row: int) -> Image.Image:
        return load_picture(Path(run.train.sources[row]))

    def losses(step: Step) -> dict[str, Tensor]:
        rows, photos = run.train.photos[step.examples].unique(return_inverse=True)
        # A whole batch's activations would take 30 GB, so each part is computed again instead.
        parts = [
            checkpoint(backbone, [picture(row) for row in part.tolist()], use_reentrant=False)
            for part in rows.split(_PHOTOS_AT_ONCE)
        ]
        features = torch.cat(parts)[photos]
        batch = run.batch(step.examples)._replace(features=features)
        return objective.pretrain(batch, recipe.scheduled_sampling)

    objective.backbone = backbone.requires_grad_(True)
    trainer.run(run.stage("finetune", losses, recipe.finetune_learning_rate, validated=False))
    del objective.backbone
    backbone.requires_grad_(False).refresh_fingerprint()
    run.extract()
    return backbone.state_dict()
