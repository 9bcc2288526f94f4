"""Writes vectors.safetensors: PyTorch's outputs and gradients for each case in tests/cases.cpp, ten Adam steps of a
tiny network of each architecture, and five steps of each optimiser. All is computed in float64 from float32 inputs.

Run it with PyTorch and safetensors installed: PYTHONPATH=tools/python python tests/reference/write_vectors.py
"""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
import torch_networks as nets
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional as F

Shape = tuple[int, ...]
vectors: dict[str, Tensor] = {}


def keep(name: str, tensor: Tensor) -> None:
    vectors[name] = tensor.detach().float().contiguous().clone()


def draw(name: str, shape: Shape) -> Tensor:
    return torch.randn(shape, generator=torch.Generator().manual_seed(zlib.crc32(name.encode()))).double()


class Store:
    """Draws each weight when it is first asked for, and records its starting value."""

    def __init__(self, case: str) -> None:
        self.case = case
        self.tensors: dict[str, Tensor] = {}

    def __call__(self, name: str, shape: Shape) -> Tensor:
        if name not in self.tensors:
            value = draw(f"{self.case}/{name}", shape)
            value = value * (value.numel() / shape[-1]) ** -0.5 if len(shape) > 1 else 0.3 * value
            if name.endswith((".variance", ".scale", ".gamma")):
                value = value.abs() + 0.3
            value = torch.zeros(()) if name.endswith(".batches") else value
            keep(f"{self.case}/weights.{name}", value)
            self.tensors[name] = value.float().double().requires_grad_(not name.endswith(nets.STATE))
        return self.tensors[name]

    def trainable(self) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in self.tensors.items() if tensor.requires_grad}


def case(name: str, function: Callable[..., Tensor], *shapes: Shape, training: bool = True) -> None:
    """`function` takes the weights and one input for each shape."""
    store = Store(name)
    inputs = [draw(f"{name}/{i}", shape).requires_grad_() for i, shape in enumerate(shapes)]
    y = function(nets.Weights(store, training) / "layer", *inputs)
    dy = draw(f"{name}/dy", y.shape)
    y.backward(dy)
    keep(f"{name}/y", y)
    keep(f"{name}/dy", dy)
    for i, x in enumerate(inputs):
        keep(f"{name}/inputs.{i}", x)
    for key, tensor in ({str(i): x for i, x in enumerate(inputs)} | store.trainable()).items():
        assert tensor.grad is not None, key
        keep(f"{name}/gradients.{key}", tensor.grad)


def op(name: str, function: Callable[..., Tensor], *shapes: Shape) -> None:
    case(name, lambda _, *inputs: function(*inputs), *shapes)


def image(name: str, function: Callable[..., Tensor], *shapes: Shape, training: bool = True) -> None:
    """The same for images, which helixgrad keeps with channels last."""
    case(
        name,
        lambda w, *xs: function(w, *(x.permute(0, 3, 1, 2) for x in xs)).permute(0, 2, 3, 1),
        *shapes,
        training=training,
    )


def write_ops() -> None:
    op("add", torch.add, (2, 1, 19), (3, 1))
    op("subtract", torch.sub, (3, 5), (5,))
    op("multiply", torch.mul, (2, 3, 1, 5), (2, 1, 4, 5))
    op("divide", lambda a, b: a / (b * b + 1), (3, 1), (3, 17))
    op("scalars", lambda x: -(2 - x) * 3 + 1 / (x * x + 2) - x / 4, (7,))
    for name in ("relu", "sigmoid", "tanh", "exp"):
        op(name, getattr(torch, name), (3, 13))
    op("log", lambda x: torch.log(x * x + 0.5), (3, 13))
    op("sqrt", lambda x: torch.sqrt(x * x + 0.5), (3, 13))
    op("softmax", lambda x: x.softmax(-1), (2, 9, 19))
    op("sum", lambda x: x.sum(1), (3, 35, 2))
    op("mean", lambda x: x.mean(-1), (3, 2, 19))
    op("max", lambda x: x.amax(0) + x.amax(2).sum() + x.mean(), (4, 3, 18))
    op("transpose", lambda x: x.transpose(0, 2).transpose(1, 3), (2, 17, 3, 4))
    op("slice", lambda x: x[:, 1:4].reshape(6, 3) + x[1, 2], (2, 5, 3))
    op("concatenate", lambda a, b: torch.cat([a, b, a], 1), (2, 3, 4), (2, 1, 4))
    op("matmul", torch.matmul, (2, 5, 7), (2, 7, 19))
    op("matmul-itself", lambda x: x @ x, (2, 5, 5))
    op("attention", partial(nets.attend, heads=2), (2, 3, 6), (2, 18, 6), (2, 18, 6))
    op("attention-itself", lambda x: nets.attend(x, x, x, 1), (2, 5, 3))
    labels = torch.tensor([2, 0, 1, 2, 2])
    op("cross-entropy", lambda x: F.cross_entropy(x, labels), (5, 3))
    op(
        "cross-entropy-weighted",
        lambda x: F.cross_entropy(x, labels, x.new_tensor([1, 2, 0.5]), reduction="sum") / 5,
        (5, 3),
    )
    op("mean-squared-error", F.mse_loss, (4, 5), (4, 5))


def write_layers() -> None:
    case("dense", partial(nets.dense, outputs=19), (2, 7, 5))
    image("conv", partial(nets.conv, filters=17, kernel=(3, 3), bias=True), (2, 4, 5, 3))
    image("conv-wide", partial(nets.conv, filters=16, kernel=(3, 3), bias=True), (2, 5, 9, 17))
    image(
        "conv-strided",
        partial(nets.conv, filters=4, kernel=(2, 5), bias=True, stride=(3, 2), padding=(2, 1)),
        (2, 7, 8, 3),
    )
    image("conv-even", lambda w, x: nets.conv(w, F.pad(x, (1, 2, 0, 1)), 2, (2, 4), padding=0), (1, 3, 6, 2))
    image("conv-pointwise", partial(nets.conv, filters=5, kernel=(1, 1), bias=True), (2, 2, 3, 4))
    image(
        "conv-parts",
        lambda w, a, b: nets.conv(w, F.relu(torch.cat([a, b], 1)), 3, (1, 5)),
        (3, 1, 11, 2),
        (3, 1, 11, 5),
    )
    for name, training in (("training", True), ("predicting", False)):
        image(f"batch-norm-{name}", nets.batch_norm, (3, 2, 3, 17), training=training)
        image(f"transition-{name}", partial(nets.transition, filters=4, round_up=True), (2, 3, 5, 3), training=training)
    image("batch-norm-relu", lambda w, x: F.relu(nets.batch_norm(w, x)), (3, 2, 3, 5))
    case("layer-norm", nets.layer_norm, (2, 3, 19))
    image("average-pool", lambda _, x: F.avg_pool2d(x, 2), (2, 5, 7, 3))
    image("max-pool", lambda _, x: F.max_pool2d(x, (2, 3), (1, 2), ceil_mode=True), (1, 4, 6, 17))
    case("embedding", lambda w: F.embedding(torch.tensor([3, 0, 3, 1]), w("table", 5, 18)))
    image("dense-block", partial(nets.dense_block, layers=3, growth=2), (2, 3, 5, 1))
    image("dense-block-norm", partial(nets.dense_block, layers=2, growth=3, norm=True), (2, 3, 4, 2))
    image("bottleneck", partial(nets.bottleneck, narrow=2, filters=5), (2, 3, 4, 5))
    image("bottleneck-widening", partial(nets.bottleneck, narrow=2, filters=5), (2, 3, 4, 3))
    for form in ("parallel", "serial"):
        image(f"cbam-{form}", partial(nets.cbam, form=form), (2, 2, 4, 17))
    case("gru", partial(nets.gru, units=17, bidirectional=False), (3, 4, 2))
    case("gru-bidirectional", partial(nets.gru, units=5), (3, 6, 4))
    case("gru-reset-before", partial(nets.gru, units=5, reset_after=False), (3, 6, 4))
    case("self-attention", partial(nets.self_attention, heads=2), (2, 5, 6))
    case("attention-pooling", partial(nets.attention_pooling, hidden=3), (2, 5, 6))
    case("rbf", partial(nets.rbf, centroids=18), (5, 3))


def ten_steps(name: str, loss_of: Callable[[nets.Weights, Tensor, Tensor], Tensor], shape: Shape, classes: int) -> None:
    """Adam at 0.01. Its ε of 1e-4 keeps gradients that are zero but for rounding from moving anything."""
    store, x, labels = Store(name), draw(name, shape), torch.arange(shape[0]) % classes
    loss_of(nets.Weights(store), x, labels)  # draws the weights
    adam = torch.optim.Adam(store.trainable().values(), 0.01, eps=1e-4)
    losses = []
    for _ in range(10):
        adam.zero_grad()
        losses.append(loss_of(nets.Weights(store, training=True), x, labels))
        losses[-1].backward()
        adam.step()
    keep(f"{name}/x", x)
    keep(f"{name}/losses", torch.stack([*losses, loss_of(nets.Weights(store), x, labels)]))
    for key, tensor in store.tensors.items():
        keep(f"{name}/trained.{key}", tensor)


def write_networks() -> None:
    tiny: dict[str, Any] = {
        "window": 11, "trunk": "densenet", "blocks": 2, "layers": 2, "growth": 2, "transition": 4, "cbam": True,
        "cbam_form": "parallel", "norm_in_layers": False, "round_up": False, "gru_layers": 2, "gru_units": 3,
        "reset_after": True, "summary": "attention-pooling", "attention": 3, "head": 12, "dropout": False,
    }  # fmt: skip
    changes: dict[str, dict[str, Any]] = {
        "dscga": {},
        "dscga-small": {"gru_layers": 1},
        "dscga-paper": {
            "blocks": 5,
            "norm_in_layers": True,
            "round_up": True,
            "reset_after": False,
            "summary": "self-attention",
        },
        "rsc": {"trunk": "resnet", "gru_layers": 0},
        "rga": {"trunk": "resnet", "cbam": False},
        "dsc": {"gru_layers": 0},
        "dga": {"cbam": False},
        "compact": {"trunk": "compact"},
        "compact-small": {"trunk": "compact", "cbam": False},
    }

    def rna_loss(architecture: nets.Settings, w: nets.Weights, x: Tensor, labels: Tensor) -> Tensor:
        return F.cross_entropy(nets.rna_logits(w, x, architecture), labels)

    def codon_loss(settings: nets.Settings, w: nets.Weights, x: Tensor, labels: Tensor) -> Tensor:
        heads = nets.ae_prbfn(w, x, settings, 3)
        return torch.stack([F.cross_entropy(logits, labels) for logits in heads if logits is not None]).sum()

    for name, change in changes.items():
        ten_steps(name, partial(rna_loss, tiny | change), (6, 11, 8), 2)
    for attention in ("none", "hard", "soft"):
        settings = {"attention": attention, "centroids": 4, "shortcut": attention == "soft"}
        ten_steps(f"ae-prbfn-{attention}", partial(codon_loss, settings), (9, 5), 3)


def write_optimizers() -> None:
    """Five steps down Σ w⁴. L2 of 0.05 is a weight decay of 0.1 in PyTorch's terms."""
    optimizers: dict[str, Callable[[list[Tensor]], torch.optim.Optimizer]] = {
        "sgd": partial(torch.optim.SGD, lr=0.01, momentum=0.9),
        "adam-l2": partial(torch.optim.Adam, lr=0.01, weight_decay=0.1),
        "adamw": partial(torch.optim.AdamW, lr=0.01, weight_decay=0.1),
        "sgd-clipped": partial(torch.optim.SGD, lr=0.01, momentum=0.9),
    }
    for name, build in optimizers.items():
        store = Store(name)
        weights = [store("layer.a", (3, 7)), store("layer.b", (1, 5))]
        optimizer = build(weights)
        for _ in range(5):
            optimizer.zero_grad()
            ((weights[0] ** 4).sum() + (weights[1] ** 4).sum()).backward()
            if name == "sgd-clipped":
                torch.nn.utils.clip_grad_norm_(weights, 0.5)
            optimizer.step()
        for key, tensor in store.tensors.items():
            keep(f"{name}/trained.{key}", tensor)


if __name__ == "__main__":
    write_ops()
    write_layers()
    write_networks()
    write_optimizers()
    save_file(vectors, Path(__file__).with_name("vectors.safetensors"))
