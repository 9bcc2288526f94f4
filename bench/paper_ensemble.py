"""Trains the RNA paper's ensemble of three full-size networks, one in float32 and two in bf16, and scores it.

The members train side by side, on one thread each. If the script is stopped, the same command goes on.
It needs scikit-learn and GNU time.
"""

import argparse
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from sklearn.metrics import accuracy_score, matthews_corrcoef, roc_auc_score

PRECISIONS = {1: "f32", 2: "bf16", 3: "bf16"}  # by seed
RECIPE = "--arch dscga --set summary=guided-attention --batch 64"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder that tools/fetch_data.py filled")
parser.add_argument("out", type=Path, help="a folder for the models")
parser.add_argument("--program", default="build/bin/helixgrad")
parser.add_argument("--epochs", default="3")
args = parser.parse_args()


def windows(part: str, label: str) -> Path:
    return Path(args.data, f"rna/deepm5c/{part}_{label}_data.fasta")


def model_of(seed: int) -> Path:
    return Path(args.out, f"seed{seed}-{args.epochs}-epochs.safetensors")


def train(seed: int) -> None:
    """Each sitting adds its CPU seconds and its peak memory to the member's .cost file."""
    model = model_of(seed)
    if model.exists():
        return
    timed: list[str | Path] = ["time", "-q", "-a", "-o", model.with_suffix(".cost"), "-f", "%U %S %M"]
    data: list[str | Path] = ["--positive", windows("train", "positive"), "--negative", windows("train", "negative")]
    settings = f"{RECIPE} --epochs {args.epochs} --precision {PRECISIONS[seed]} --seed {seed}".split()
    command = [*timed, args.program, "rna", "train", *data, *settings, "--threads", "1", "--resume", "--out", model]
    with model.with_suffix(".log").open("a") as log:
        subprocess.run(command, stdout=log, stderr=log, check=True)


def cost(seed: int) -> tuple[float, float]:
    """CPU minutes, and peak megabytes."""
    sittings = [list(map(float, line.split())) for line in model_of(seed).with_suffix(".cost").read_text().splitlines()]
    return sum(user + system for user, system, _ in sittings) / 60, max(peak for *_, peak in sittings) * 1024 / 1e6


def predict(seed: int, label: str) -> list[float]:
    command: list[str | Path] = [args.program, "rna", "predict", windows("test", label), "--model", model_of(seed)]
    table = subprocess.check_output([*command, "--quiet"], text=True)
    return [float(line.split("\t")[1]) for line in table.splitlines()[1:]]


def print_row(name: str, seeds: list[int]) -> None:
    """Scores the mean probability of these members."""
    positive = np.mean([positives[seed] for seed in seeds], axis=0)
    negative = np.mean([negatives[seed] for seed in seeds], axis=0)
    truth = [True] * len(positive) + [False] * len(negative)
    vote = np.concatenate([positive, negative])
    minutes, megabytes = zip(*map(cost, seeds), strict=True)
    print(
        f"| {name} | {accuracy_score(truth, vote > 0.5):.3f} | {matthews_corrcoef(truth, vote > 0.5):.3f}"
        f" | {roc_auc_score(truth, vote):.4f} | {sum(minutes):.0f} | {max(megabytes):.0f} MB |"
    )


args.out.mkdir(parents=True, exist_ok=True)
with ThreadPoolExecutor() as pool:
    list(pool.map(train, PRECISIONS))

positives = {seed: predict(seed, "positive") for seed in PRECISIONS}
negatives = {seed: predict(seed, "negative") for seed in PRECISIONS}
print("| Network | Accuracy | MCC | AUC | CPU minutes | Peak memory |\n|---|---|---|---|---|---|")
for seed, precision in PRECISIONS.items():
    print_row(f"Seed {seed}, trained in {precision}", [seed])
print_row("The three together", list(PRECISIONS))
