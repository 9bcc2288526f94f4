#!/usr/bin/env bash
# Installs what is missing, builds, then trains, evaluates and predicts on synthetic windows.
set -euo pipefail
cd "$(dirname "$0")/.."
. tools/packages.sh

install_missing "${BUILD_PACKAGES[@]}"
cmake -B build
cmake --build build --parallel "$(nproc)" --target helixgrad_program

# Prints $1 random windows from seed $2. Every second one is positive, and has GGAG planted after its central C.
synthetic_windows() {
  awk -v count="$1" -v state="$2" 'BEGIN {
    print "id\tsequence\tlabel"
    for (row = 0; row < count; row++) {
      window = ""
      for (i = 0; i < 41; i++) { state = state * 48271 % 2147483647; window = window substr("ACGU", int(state / 536870912) + 1, 1) }
      motif = row % 2 ? "CGGAG" : "C"
      print "synthetic" row "\t" substr(window, 1, 20) motif substr(window, 21 + length(motif)) "\t" row % 2
    }
  }'
}

out=build/demo
mkdir -p $out
synthetic_windows 4000 1 >$out/train.tsv
synthetic_windows 1000 2 >$out/test.tsv
echo "The windows are SYNTHETIC: these scores show that the program runs, and say nothing about real RNA."
build/bin/helixgrad rna train --data $out/train.tsv --epochs 4 --resume --out $out/model.safetensors
build/bin/helixgrad rna evaluate --model $out/model.safetensors --data $out/test.tsv
build/bin/helixgrad rna predict --model $out/model.safetensors $out/test.tsv --out $out/predictions.tsv
head -n 5 $out/predictions.tsv
