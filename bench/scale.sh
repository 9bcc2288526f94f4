#!/usr/bin/env bash
# Time and peak memory at the papers' sizes and at ten times those. Usage: bench/scale.sh FOLDER_OF_GRASS_CDS
# Needs python3, GNU time, and 600 MB in the temporary folder.
set -euo pipefail
helixgrad=$(realpath "$(dirname "$0")/../build/bin/helixgrad")
grasses=$(realpath "$1")
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

measure() { command time -f "$1: %e s, %M kB" "$helixgrad" "${@:2}" --quiet >/dev/null; }

# random_bases LINES LENGTH: one base in twenty is a C. With a LENGTH of 41, labelled windows centred on C.
random_bases() {
  python3 -c '
import random, sys
lines, length = map(int, sys.argv[1:])
letters = (b"C" * 13 + b"AGT" * 81)[:256] if length > 41 else b"ACGT" * 64
for i in range(lines):
    bases = random.randbytes(length).translate(letters).decode()
    sys.stdout.write(bases if length > 41 else f"{bases[:20]}C{bases[21:]}\t{i % 2}\n")' "$@"
}

for times in 1 10; do
  random_bases $((100000 * times)) 41 >windows.tsv
  measure "rna train, one epoch, $((100000 * times)) windows" rna train --data windows.tsv --epochs 1 --out model
  measure "rna predict, the same" rna predict windows.tsv
  (echo '>record' && random_bases $((25 * times)) 1000000) >record.fa
  measure "rna scan, one line of $((25 * times)) Mnt" rna scan record.fa
done

for file in "$grasses"/*.gz; do zcat "$file" >"$(basename "$file" .gz)"; done
for copies in 22 220; do
  inputs=()
  for _ in $(seq $copies); do inputs+=(*.cds.fa); done
  measure "codon count, $copies copies of the genes" codon count "${inputs[@]}"
  measure "codon predict, the same" codon predict --model seven-species "${inputs[@]}"
  measure "codon train --recipe paper, one epoch, the same" codon train --recipe paper --epochs 1 --out model "${inputs[@]}"
done
