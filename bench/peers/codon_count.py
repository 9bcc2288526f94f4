"""Filters and counts the codons of CDS files with Biopython: the peer and oracle of `helixgrad codon count`.

Prints each kept sequence's ID and 64 counts, as columns 3 and 5 to 68 of helixgrad's table.
"""

import sys
from collections import Counter

from Bio import SeqIO

CODONS = [a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT"]
KNOWN, STOPS = set(CODONS), ("TAA", "TAG", "TGA")

for path in sys.argv[1:]:
    for record in SeqIO.parse(path, "fasta"):
        bases = str(record.seq).upper()
        counts = Counter(bases[i : i + 3] for i in range(0, len(bases), 3))
        if (
            counts.keys() <= KNOWN
            and bases.startswith("ATG")
            and bases.endswith(STOPS)
            and sum(counts[stop] for stop in STOPS) == 1
        ):
            print(",".join([record.id, *(str(counts[codon]) for codon in CODONS)]))
