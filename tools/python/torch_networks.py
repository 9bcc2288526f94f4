"""helixgrad's layers and networks in PyTorch, on tensors with helixgrad's names and layouts.

Every function takes a `Weights`, which gives the tensor of a name. The arithmetic is PyTorch's own, so these serve as
the tests' independent reference and as the bridge to PyTorch and ONNX.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

Settings = Mapping[str, Any]
STATE = (".mean", ".variance", ".batches")  # saved, but not trained


@dataclass(frozen=True)
class Weights:
    """A place in the tree of names. `fetch` gets a full name and the expected shape."""

    fetch: Callable[[str, tuple[int, ...]], Tensor]
    training: bool = False
    path: str = ""

    def __truediv__(self, name: str) -> "Weights":
        return Weights(self.fetch, self.training, f"{self.path}{name}.")

    def __call__(self, name: str, *shape: int) -> Tensor:
        return self.fetch(self.path + name, tuple(int(length) for length in shape))


def dense(w: Weights, x: Tensor, outputs: int, bias: bool = True) -> Tensor:
    return F.linear(x, w("weight", x.shape[-1], outputs).T, w("bias", outputs) if bias else None)


def conv(w: Weights, x: Tensor, filters: int, kernel: tuple[int, int], bias: bool = False, **options: Any) -> Tensor:
    """Images are (batch, channels, height, width) here, as PyTorch has them."""
    weight = w("weight", *kernel, x.shape[1], filters).permute(3, 2, 0, 1)
    options.setdefault("padding", (kernel[0] // 2, kernel[1] // 2))
    return F.conv2d(x, weight, w("bias", filters) if bias else None, **options)


def batch_norm(w: Weights, x: Tensor, epsilon: float = 1e-3, keep: float = 0.99) -> Tensor:
    channels, batches, rate = x.shape[1], w("batches"), 0.0
    if w.training:
        rate = max(1 - keep, 1 / float(batches.add_(1)))
    statistics = w("mean", channels), w("variance", channels)
    return F.batch_norm(x, *statistics, w("scale", channels), w("shift", channels), w.training, rate, epsilon)


def layer_norm(w: Weights, x: Tensor) -> Tensor:
    features = int(x.shape[-1])
    return F.layer_norm(x, (features,), w("scale", features), w("shift", features), 1e-3)


def dense_block(w: Weights, x: Tensor, layers: int, growth: int, norm: bool = False, dropout: float = 0) -> Tensor:
    for i in range(layers):
        y = conv(w / f"conv{i}", F.relu(x), growth, (3, 3))
        x = torch.cat([x, F.dropout(batch_norm(w / f"norm{i}", y) if norm else y, dropout, w.training)], 1)
    return x


def transition(w: Weights, x: Tensor, filters: int, round_up: bool = False, dropout: float = 0) -> Tensor:
    y = F.dropout(conv(w / "conv", x, filters, (1, 1)), dropout, w.training)
    return batch_norm(w / "norm", F.avg_pool2d(y, 2, ceil_mode=round_up, count_include_pad=False))


def bottleneck(w: Weights, x: Tensor, narrow: int, filters: int) -> Tensor:
    def unit(name: str, y: Tensor, width: int, kernel: int) -> Tensor:
        return batch_norm(w / name / "norm", conv(w / name / "conv", y, width, (kernel, kernel)))

    residual = unit("widen", F.relu(unit("mix", F.relu(unit("narrow", x, narrow, 1)), narrow, 3)), filters, 1)
    return F.relu(residual + (x if x.shape[1] == filters else unit("shortcut", x, filters, 1)))


def cbam(w: Weights, x: Tensor, form: str) -> Tensor:
    channels = int(x.shape[1])

    def mlp(pooled: Tensor) -> Tensor:
        return dense(w / "excite", F.relu(dense(w / "squeeze", pooled, max(channels // 8, 1))), channels)

    def spatial(y: Tensor) -> Tensor:
        return torch.sigmoid(conv(w / "spatial", torch.stack([y.mean(1), y.amax(1)], 1), 1, (7, 7)))

    gated = x * torch.sigmoid(mlp(x.mean((2, 3))) + mlp(x.amax((2, 3))))[:, :, None, None]
    return gated * spatial(gated) if form == "serial" else gated * (x * spatial(x))


def gru(w: Weights, x: Tensor, units: int, bidirectional: bool = True, reset_after: bool = True) -> Tensor:
    sides = [w / "forward", w / "backward"][: 1 + bidirectional]
    weights = [
        [s("input", x.shape[2], 3 * units), s("recurrent", units, 3 * units), s("bias", 3 * units)] for s in sides
    ]
    if reset_after:
        flat = [
            t
            for s, (a, b, c) in zip(sides, weights, strict=True)
            for t in (a.T, b.T, c, s("recurrent_bias", 3 * units))
        ]
        start = x.new_zeros(len(sides), x.shape[0], units)
        return torch.gru(x, start, flat, True, 1, 0.0, w.training, bidirectional, True)[0]

    def sweep(steps: Tensor, a: Tensor, u: Tensor, b: Tensor) -> Tensor:  # PyTorch has no reset-before GRU
        states = [x.new_zeros(x.shape[0], units)]
        for g in (steps @ a + b).unbind(1):
            r, z = torch.sigmoid(g[:, : 2 * units] + states[-1] @ u[:, : 2 * units]).chunk(2, 1)
            n = torch.tanh(g[:, 2 * units :] + (r * states[-1]) @ u[:, 2 * units :])
            states.append((1 - z) * n + z * states[-1])
        return torch.stack(states[1:], 1)

    return torch.cat([sweep(x, *weights[0]), *(sweep(x.flip(1), *side).flip(1) for side in weights[1:])], 2)


def attend(q: Tensor, k: Tensor, v: Tensor, heads: int) -> Tensor:
    q, k, v = (t.reshape(t.shape[0], t.shape[1], heads, -1).transpose(1, 2) for t in (q, k, v))
    return F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)


def self_attention(w: Weights, x: Tensor, heads: int = 1) -> Tensor:
    q, k, v = (dense(w / name, x, x.shape[2]) for name in ("query", "key", "value"))
    return dense(w / "output", attend(q, k, v, heads), x.shape[2])


def attention_pooling(w: Weights, x: Tensor, hidden: int) -> Tensor:
    return (x * dense(w / "score", torch.tanh(dense(w / "hidden", x, hidden)), 1, bias=False).softmax(1)).sum(1)


def rbf(w: Weights, x: Tensor, centroids: int) -> Tensor:
    differences = x[:, None] - w("centroids", centroids, x.shape[1])
    return torch.exp(-0.5 * (w("gamma", x.shape[1]) * differences**2).sum(2))


def dscga(w: Weights, x: Tensor, a: Settings) -> Tensor:
    def drop(y: Tensor, rate: float) -> Tensor:
        return F.dropout(y, rate * a["dropout"], w.training)

    x = x.transpose(1, 2)[:, None]
    for i in range(a["blocks"]):
        block = w / f"block{i}"
        if a["trunk"] == "densenet":
            x = transition(w / f"transition{i}", x, a["transition"], a["round_up"], 0.2 * a["dropout"]) if i else x
            x = dense_block(block, x, a["layers"], a["growth"], a["norm_in_layers"], 0.2 * a["dropout"])
            x = batch_norm(block / "norm", x)
        else:
            x = F.avg_pool2d(x, 2, ceil_mode=a["round_up"], count_include_pad=False) if i else x
            for j in range(a["layers"]):
                x = bottleneck(block / f"unit{j}", x, a["growth"], a["transition"])
    steps = (cbam(w / "cbam", x, a["cbam_form"]) if a["cbam"] else x).mean(2).transpose(1, 2)
    for i in range(a["gru_layers"]):
        steps = drop(gru(w / f"gru{i}", steps, a["gru_units"], reset_after=a["reset_after"]), 0.5)
    if a["gru_layers"] == 0:
        y = steps.flatten(1)
    elif a["summary"] in ("attention-pooling", "guided-attention"):
        y = attention_pooling(w / "attention", steps, a["attention"])
    elif a["summary"] == "mean":
        y = steps.mean(1)
    else:
        y = self_attention(w / "attention", steps).mean(1)
    y = drop(torch.sigmoid(dense(w / "head0", y, a["head"], bias=False)), 0.5)
    y = drop(torch.sigmoid(dense(w / "head1", y, -(-a["head"] // 6), bias=False)), 0.2)
    return dense(w / "head2", y, a.get("classes", 2), bias=False)


def compact(w: Weights, x: Tensor, a: Settings) -> Tensor:
    def unit(convolution: Weights, norm: Weights, y: Tensor, filters: int, taps: int) -> Tensor:
        return F.relu(batch_norm(norm, conv(convolution, y, filters, (1, taps)), 1e-5, 0.9))

    x = x.transpose(1, 2)[:, :, None]
    for i in range(a["layers"]):
        y = unit(w / "block" / f"conv{i}", w / "block" / f"norm{i}", x, a["growth"], 3 if i else 5)
        x = torch.cat([x, F.dropout(y, 0.05 * a["dropout"], w.training)], 1)
    x = unit(w / "transition" / "conv", w / "transition" / "norm", x, a["transition"], 1)
    steps = (cbam(w / "cbam", x, a["cbam_form"]) if a["cbam"] else x)[:, :, 0].transpose(1, 2)
    steps = steps + (w / "position")("table", a["window"], a["transition"])
    steps = F.dropout(gru(w / "gru", steps, a["gru_units"]), 0.1 * a["dropout"], w.training)
    summary = attention_pooling(w / "attention", steps, a["attention"])
    y = F.relu(dense(w / "head0", torch.cat([steps[:, a["window"] // 2], summary], 1), a["head"]))
    return dense(w / "head1", F.dropout(y, 0.1 * a["dropout"], w.training), a.get("classes", 2))


def sliding(w: Weights, x: Tensor, a: Settings) -> Tensor:
    x, taps = x.transpose(1, 2), min(a["kernel"], 1 + (a["window"] - 3) // a["layers"])
    for i in range(a["layers"]):
        weight = (w / f"layer{i}" / "conv")("weight", taps, x.shape[1], a["filters" if i else "first_filters"])
        x = F.relu(batch_norm(w / f"layer{i}" / "norm", F.conv1d(x, weight.permute(2, 1, 0)), 1e-5, 0.9))
    if (spare := int(x.shape[2]) - a["near"]) > 0:
        bins = F.avg_pool1d(x, a["bin"], ceil_mode=True, count_include_pad=False)
        x = torch.cat([x[:, :, spare // 2 : spare // 2 + a["near"]], bins], 2)
    y = F.dropout(x.transpose(1, 2).flatten(1), 0.2 * a["dropout"], w.training)
    return dense(w / "head1", F.relu(dense(w / "head0", y, a["head"])), a.get("classes", 2))


def rna_logits(w: Weights, x: Tensor, architecture: Settings) -> Tensor:
    """From encoded windows (batch, window, features), for the "architecture" of a model file's description."""
    kind = architecture.get("trunk") or architecture["name"]
    return {"compact": compact, "sliding": sliding}.get(kind, dscga)(w, x, architecture)


def ae_prbfn(w: Weights, x: Tensor, a: Settings, classes: int) -> tuple[Tensor, Tensor | None]:
    """From standardised features to the logits and, if there is attention, the label predictor's logits."""
    guess = None
    if a["attention"] != "none":
        units = x
        for i, width in enumerate(a.get("hidden", [])):
            units = F.dropout(F.relu(dense(w / f"hidden{i}", units, width)), 0.2, w.training)
        guess = dense(w / "predictor", units, classes)
        gates = torch.sigmoid(layer_norm(w / "norm", (w / "embedding")("table", classes, x.shape[1])))
        x = x * (gates[guess.argmax(1)] if a["attention"] == "hard" else guess.softmax(1) @ gates)
    x = rbf(w / "rbf", x, a["centroids"])
    logits = dense(w / "output", batch_norm(w / "standardize", x, 1e-4, 0.95) if a.get("standardize") else x, classes)
    return (logits + guess if guess is not None and a["shortcut"] else logits), guess


def perceptron(w: Weights, x: Tensor, hidden: list[int], classes: int) -> Tensor:
    for i, width in enumerate(hidden):
        x = F.relu(dense(w / f"hidden{i}", x, width))
    return dense(w / "output", x, classes)
