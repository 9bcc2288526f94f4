#include <algorithm>
#include <cmath>
#include <numeric>

#include <helixgrad/engine/threads.hpp>
#include <helixgrad/models/codon/genes.hpp>

namespace helixgrad::codon {

void Genes::add(const Gene& gene, bool keep_order) {
  counts_.push_back(gene.counts);
  codons_.push_back(keep_order ? gene.codons : std::vector<Codon>{});
}

Genes Genes::picked(std::span<const Index> rows) const {
  Genes result;
  for (const Index row : rows) result.add({counts_[row], codons_[row]});
  return result;
}

Tensor features_of(const Genes& genes, Features kind) {
  Tensor x = Tensor::empty({genes.size(), kCodons});
  parallel_each(genes.size(), 8 * kCodons, [&](Index row) {
    const auto counts = genes.counts(row);
    const Real total = std::reduce(counts.begin(), counts.end()), share = total > 0 ? 1 / total : 0;
    std::ranges::transform(counts, &x[row * kCodons],
                           [=](Real count) { return kind == Features::kCounts ? count : std::sqrt(count * share); });
  });
  return x;
}

/// The two scales set how hard the L2 penalty holds each kind of weight. Dividing by √length, and not by the length,
/// lets a long gene speak more firmly than a short one.
Tensor pair_features(const Genes& genes, std::span<const Index> rows, const Tensor& standardized) {
  constexpr Real kCodonScale = 0.14F, kPairScale = 1.4F;
  Tensor x = Tensor::empty({std::ssize(rows), kPairFeatures});
  parallel_each(std::ssize(rows), 2 * kPairFeatures, [&](Index i) {
    Real* pairs = std::ranges::transform(standardized.row(i), &x[i * kPairFeatures], [](Real value) {
                    return kCodonScale * value;
                  }).out;
    std::fill_n(pairs, kCodons * kCodons, Real{0});
    const auto codons = genes.codons(rows[i]);
    const Real step = kPairScale / std::sqrt(static_cast<Real>(codons.size()));
    for (std::size_t next = 1; next < codons.size(); ++next) {
      if (codons[next - 1] != kUnknownCodon && codons[next] != kUnknownCodon)
        pairs[codons[next - 1] * kCodons + codons[next]] += step;
    }
  });
  return x;
}

}  // namespace helixgrad::codon
