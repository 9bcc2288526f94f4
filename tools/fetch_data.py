#!/usr/bin/env python3
"""Downloads the public data sets into the layout that `helixgrad reproduce --data` reads, and checks them.

The data belong to their authors: docs/reproducing.md gives the credit. Files that are already right are left alone.
"""

import argparse
import gzip
import hashlib
import subprocess
import sys
import tarfile
import urllib.request
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# Set to repository, commit and folder (or file). Each wanted file is found there by its checksum.
REPOSITORIES = {
    "rna/deepm5c": ("lulukoss/im5C-DSCGA", "79f2772", "Dataset/"),
    "rna/arabidopsis": ("Cxd-626/Staem5", "b34bea2", "data/Arabidopsis/"),
    "rna/human-240": ("liukeweiaway/iMRM", "d2a3822", "data/hg_M5C_120.txt"),
    "rna/transcripts": ("pachterlab/kallisto", "ba7da28", "test/transcripts."),
    "cds/seven-species": ("oxpig/CaLM", "24187ea", "data/species/"),
}
GRASSES = "cds/grasses"
GRASS_SPECIES = ("brachypodium_distachyon", "hordeum_vulgare", "oryza_sativa", "triticum_aestivum")


def unzipped(content: bytes) -> bytes:
    return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content


def checksum(content: bytes) -> str:
    return hashlib.sha256(unzipped(content)).hexdigest()


def save(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(content)
    partial.replace(path)
    print(f"wrote {path}", file=sys.stderr)


def candidates(github: str, name: str) -> Iterator[bytes]:
    """The contents of the files in a set's folder. The 240 human windows come as one file, positives first."""
    repository, commit, folder = REPOSITORIES[name]
    with (
        urllib.request.urlopen(f"{github}/{repository}/archive/{commit}.tar.gz", timeout=60) as response,
        tarfile.open(fileobj=response, mode="r|gz") as archive,
    ):
        for member in archive:
            if (
                member.isfile()
                and member.name.partition("/")[2].startswith(folder)
                and (file := archive.extractfile(member))
            ):
                content = unzipped(file.read())
                if name == "rna/human-240":
                    positive, mark, negative = content.partition(b">N1")
                    yield from (positive, mark + negative, mark + negative + b"\n")
                else:
                    yield content


def fetch_pinned(github: str, name: str, files: dict[str, Path]) -> None:
    missing = {
        digest: path for digest, path in files.items() if not (path.exists() and checksum(path.read_bytes()) == digest)
    }
    for content in candidates(github, name) if missing else ():
        if path := missing.pop(checksum(content), None):
            save(path, gzip.compress(content) if path.suffix == ".gz" else content)
    if missing:
        raise ValueError(f"no file at the source has the checksum of {', '.join(map(str, missing.values()))}")


def fetch_grass(ensembl: str, species: str, folder: Path) -> None:
    """Ensembl lists each file's BSD checksum, as `sum` computes it, beside the file."""
    source = f"{ensembl}/fasta/{species}/cds"
    with urllib.request.urlopen(f"{source}/CHECKSUMS", timeout=60) as response:
        [(expected, _, name)] = [
            line.split() for line in response.read().decode().splitlines() if line.endswith(".cds.all.fa.gz")
        ]

    def matches(content: bytes) -> bool:
        return int(subprocess.check_output(["sum"], input=content).split()[0]) == int(expected)

    path = folder / f"{species}.cds.fa.gz"
    if path.exists() and matches(path.read_bytes()):
        return
    with urllib.request.urlopen(f"{source}/{name}", timeout=60) as response:
        content = response.read()
    if not matches(content):
        raise ValueError(f"{name} does not have its listed checksum")
    if path.exists():
        raise ValueError(f"{path} holds other sequences: move it away to fetch Ensembl's")
    save(path, content)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", choices=[*REPOSITORIES, GRASSES], default=[*REPOSITORIES, GRASSES])
    parser.add_argument("--github", default="https://github.com", help="or a mirror; file:// works")
    parser.add_argument("--ensembl", default="https://ftp.ensemblgenomes.ebi.ac.uk/pub/plants/release-57")
    parser.add_argument(
        "--checksums", type=Path, default=Path(__file__).with_name("data.sha256"), help="SHA-256 of each file, unzipped"
    )
    args = parser.parse_args()

    files: dict[str, dict[str, Path]] = defaultdict(dict)
    for digest, path in (line.split() for line in args.checksums.read_text().splitlines()):
        files[path.rpartition("/")[0]][digest] = args.folder / path
    status = 0
    for name in args.sets:
        try:
            if name == GRASSES:
                for species in GRASS_SPECIES:
                    fetch_grass(args.ensembl, species, args.folder / name)
            else:
                fetch_pinned(args.github, name, files[name])
        except (OSError, EOFError, ValueError, tarfile.TarError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
