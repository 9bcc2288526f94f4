"""Writes analysis.json: what scikit-learn, SciPy, scikit-posthocs and Biopython give on small seeded inputs."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import scikit_posthocs
import umap
from Bio.Data import CodonTable
from scipy import stats
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness

random = np.random.default_rng(1)
CODONS = [a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT"]


def significance(sizes: list[int], decimals: int) -> dict[str, Any]:
    """Rounding makes ties."""
    groups = [random.gamma(2 + i, 1, size).round(decimals).tolist() for i, size in enumerate(sizes)]
    return {
        "groups": groups,
        "shapiro_wilk": [list(stats.shapiro(group)) for group in groups],
        "levene": list(stats.levene(*groups)),
        "anova": list(stats.f_oneway(*groups)),
        "kruskal_wallis": list(stats.kruskal(*groups)),
        "dunn": scikit_posthocs.posthoc_dunn(groups, p_adjust="bonferroni").values.tolist(),
        "rank_biserial": 2 * stats.mannwhitneyu(groups[0], groups[1]).statistic / (sizes[0] * sizes[1]) - 1,
    }


def classification() -> dict[str, Any]:
    """Class 3 is never predicted, and class 4 never occurs at all."""
    truth = random.integers(4, size=60)
    predicted = np.where(random.random(60) < 0.5, truth, random.integers(3, size=60)) % 3
    scores = ((truth == 1) + random.normal(size=60)).round(0)
    return {
        "truth": truth.tolist(),
        "predicted": predicted.tolist(),
        "accuracy": metrics.accuracy_score(truth, predicted),
        "macro": metrics.precision_recall_fscore_support(truth, predicted, average="macro", zero_division=0)[:3],
        "mcc": metrics.matthews_corrcoef(truth, predicted),
        "class_mcc": [metrics.matthews_corrcoef(truth == label, predicted == label) for label in range(4)],
        "scores": scores.tolist(),
        "auc": metrics.roc_auc_score(truth == 1, scores),
        "roc": [values.tolist() for values in metrics.roc_curve(truth == 1, scores, drop_intermediate=False)[:2]],
    }


def projection() -> dict[str, Any]:
    x = (random.normal(size=(300, 6)) * [3, 2, 1, 1, 1, 1] + 4 * random.normal(size=(5, 6))[np.arange(300) % 5]).round(
        1
    )
    pca = PCA(2).fit(x)
    return {
        "x": x.ravel().tolist(),
        "first_scores": pca.transform(x)[:10].ravel().tolist(),
        "explained": pca.explained_variance_ratio_.tolist(),
        "umap_trustworthiness": trustworthiness(x, umap.UMAP(random_state=1).fit_transform(x), n_neighbors=15),
    }


def genetic_codes() -> dict[int, list[str]]:
    return {
        number: [
            "".join(table.forward_table.get(codon, "*") for codon in CODONS),
            *(" ".join(sorted(codons)) for codons in (table.start_codons, table.stop_codons)),
        ]
        for number, table in CodonTable.unambiguous_dna_by_id.items()
    }


if __name__ == "__main__":
    values = {
        "significance": [
            significance([3, 4, 5], 2),
            significance([10, 10, 10, 10], 0),
            significance([6, 11, 12, 40], 1),
        ],
        "classification": classification(),
        "projection": projection(),
        "genetic_codes": genetic_codes(),
    }
    Path(__file__).with_name("analysis.json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
