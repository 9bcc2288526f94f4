"""Compares `helixgrad codon explore` with umap-learn on the same genes. Usage: umap_quality.py PROGRAM CDS_FILE..."""

import io
import subprocess
import sys
import time

import pandas as pd
import umap
from sklearn.manifold import trustworthiness
from sklearn.preprocessing import scale


def run(*words: str) -> io.StringIO:
    return io.StringIO(subprocess.check_output([sys.argv[1], "codon", *words, *sys.argv[2:], "--quiet"], text=True))


start = time.perf_counter()
ours = pd.read_csv(run("explore", "--sample", "5000"), sep="\t")
our_seconds = time.perf_counter() - start
counts = pd.read_csv(run("count"), index_col="Sequence_ID").loc[ours["id"]].iloc[:, 3:].to_numpy(float)
x = scale(counts / counts.sum(1, keepdims=True))
quality = trustworthiness(x, ours[["umap1", "umap2"]], n_neighbors=15)
print(f"helixgrad: trustworthiness {quality:.3f}, {our_seconds:.1f} s")
for attempt in ("first call", "compiled"):
    start = time.perf_counter()
    theirs = umap.UMAP().fit_transform(x)
    seconds = time.perf_counter() - start
    print(f"umap-learn, {attempt}: trustworthiness {trustworthiness(x, theirs, n_neighbors=15):.3f}, {seconds:.1f} s")
