"""The layers of bench/layers.cpp as a PyTorch user would write them, with channels last where that is faster."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_models import ParallelCbam


@dataclass(frozen=True)
class Sizes:
    batch: int
    height: int
    width: int
    channels: int
    size: int


class Composed(nn.Module):
    """function(x, *parts)."""

    def __init__(self, function: Callable[..., Tensor], *parts: nn.Module) -> None:
        super().__init__()
        self.function = function
        self.parts = nn.ModuleList(parts)

    def forward(self, x: Tensor) -> Tensor:
        return self.function(x, *self.parts)


def dense_block(x: Tensor, *convs: nn.Module) -> Tensor:
    for conv in convs:
        x = torch.cat([x, F.dropout(conv(F.relu(x)), 0.2)], 1)
    return x


def rbf(x: Tensor, weights: nn.ParameterList) -> Tensor:
    centroids, gamma = weights
    scaled = centroids * gamma
    return torch.exp(-0.5 * ((x * x) @ gamma[:, None] - 2 * x @ scaled.T + (scaled * centroids).sum(1)))


def unit(inputs: int, outputs: int, kernel: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False), nn.BatchNorm2d(outputs)]


def build_layer(name: str, n: Sizes) -> tuple[nn.Module, Tensor]:
    """The layer and its input."""
    c, s = n.channels, n.size
    sequence: dict[str, Callable[[], nn.Module]] = {
        "dense": lambda: nn.Linear(c, s),
        "conv1d": lambda: Composed(
            lambda x, conv: conv(x[:, None].permute(0, 3, 1, 2)), nn.Conv2d(c, s, (1, 7), padding=(0, 3))
        ),
        "layer-norm": lambda: nn.LayerNorm(c),
        "gru": lambda: Composed(lambda x, gru: gru(x)[0], nn.GRU(c, s, batch_first=True, bidirectional=True)),
        "self-attention": lambda: Composed(
            lambda x, attend: attend(x, x, x, need_weights=False)[0], nn.MultiheadAttention(c, 1, batch_first=True)
        ),
        "attention-pooling": lambda: Composed(
            lambda x, score: (x * score(x).softmax(1)).sum(1),
            nn.Sequential(nn.Linear(c, s), nn.Tanh(), nn.Linear(s, 1, bias=False)),
        ),
    }
    image: dict[str, Callable[[], nn.Module]] = {
        "conv2d": lambda: nn.Conv2d(c, s, 3, padding=1),
        "conv2d-strided": lambda: nn.Conv2d(c, s, 5, stride=2, padding=2),
        "batch-norm": lambda: nn.BatchNorm2d(c),
        "dropout": lambda: nn.Dropout(0.2),
        "average-pool": lambda: nn.AvgPool2d(2),
        "max-pool": lambda: nn.MaxPool2d(2),
        "dense-block": lambda: Composed(
            dense_block, *(nn.Conv2d(c + i * s, s, 3, padding=1, bias=False) for i in (0, 1))
        ),
        "transition": lambda: nn.Sequential(
            nn.Conv2d(c, s, 1, bias=False), nn.Dropout(0.2), nn.AvgPool2d(2), nn.BatchNorm2d(s)
        ),
        "bottleneck": lambda: Composed(
            lambda x, body: F.relu(x + body(x)),
            nn.Sequential(*unit(c, s, 1), nn.ReLU(), *unit(s, s, 3), nn.ReLU(), *unit(s, c, 1)),
        ),
        "cbam": lambda: ParallelCbam(c),
        "image-network": lambda: nn.Sequential(
            nn.Conv2d(c, s, 3, padding=1),
            nn.BatchNorm2d(s),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(s, 2 * s, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(n.height * n.width * s // 8, 10),
        ),
    }
    if name == "embedding":
        return nn.Embedding(c, s), torch.arange(n.batch * n.width) % c
    if name == "rbf":
        weights = nn.ParameterList([torch.randn(s, c), torch.full((c,), 0.1)])
        return Composed(rbf, weights), torch.randn(n.batch, c, requires_grad=True)
    if name in sequence:
        return sequence[name]().to(memory_format=torch.channels_last), torch.randn(
            n.batch, n.width, c, requires_grad=True
        )
    x = torch.randn(n.batch, c, n.height, n.width).contiguous(memory_format=torch.channels_last)
    return image[name]().to(memory_format=torch.channels_last), x.requires_grad_()
