"""Convolutional networks that are built around Concat, with seeded weights."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torchvision.models
from real_models import Inputs, Recipe, export, normal, seed_batch_norms
from torch import Tensor, nn


def layer(inputs: int, outputs: int, side: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.SiLU())


class UNet(nn.Module):
    """One level, with those below it inside."""

    def __init__(self, inputs: int, width: int, levels: int) -> None:
        super().__init__()
        self.down = nn.Sequential(layer(inputs, width), layer(width, width))
        self.below: nn.Module | None = None
        if levels > 1:
            enlarge = nn.ConvTranspose2d(2 * width, width, 2, 2)
            self.below = nn.Sequential(nn.MaxPool2d(2), UNet(width, 2 * width, levels - 1), enlarge)
            self.up = nn.Sequential(layer(2 * width, width), layer(width, width))

    def forward(self, x: Tensor) -> Any:
        skip = self.down(x)
        return skip if self.below is None else self.up(torch.cat([self.below(skip), skip], 1))


class PartialStage(nn.Module):
    """Half of the channels pass through residual blocks, and all that is made is joined."""

    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        half = width // 2
        self.first = nn.Sequential(layer(half, width, stride=2), layer(width, width, 1))
        self.blocks = nn.ModuleList(
            nn.Sequential(layer(half, half), layer(half, half)) for _ in range(blocks)
        )
        self.last = layer((2 + blocks) * half, width, 1)

    def forward(self, x: Tensor) -> Any:
        parts = list(self.first(x).chunk(2, 1))
        for block in self.blocks:
            parts.append(parts[-1] + block(parts[-1]))
        return self.last(torch.cat(parts, 1))


def detector() -> nn.Module:
    """A backbone in the manner of YOLOv8n's."""
    stages = [PartialStage(*stage) for stage in [(32, 1), (64, 2), (128, 2), (256, 1)]]
    return nn.Sequential(layer(3, 16, stride=2), *stages)


def seeded(make: Callable[[], nn.Module], side: int) -> Recipe:
    def recipe(path: Path) -> Inputs:
        torch.manual_seed(0)
        module, image = make(), normal(1, 3, side, side)
        seed_batch_norms(module, image)
        return export(module, {"input": image}, path)

    return recipe


JOINED = {
    "squeezenet": seeded(torchvision.models.squeezenet1_1, 224),
    "googlenet": seeded(lambda: torchvision.models.GoogLeNet(1000, False, init_weights=True), 224),
    "unet": seeded(lambda: nn.Sequential(UNet(3, 16, 4), nn.Conv2d(16, 2, 1)), 256),
    "detector": seeded(detector, 640),
}
