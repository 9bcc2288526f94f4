#pragma once

#include <deque>
#include <string>
#include <vector>

#include <helixgrad/engine/tensor.hpp>
#include <helixgrad/models/codon/count.hpp>

namespace helixgrad::codon {

inline constexpr Index kMostSpecies = 1000;

/// Many genes. They carry no label, so none can reach a prediction.
class Genes {
 public:
  /// The order of the codons is only needed for codon pairs.
  void add(const Gene& gene, bool keep_order = true);

  Index size() const { return std::ssize(counts_); }
  std::span<const Real> counts(Index row) const { return counts_[row]; }
  std::span<const Codon> codons(Index row) const { return codons_[row]; }

  Genes picked(std::span<const Index> rows) const;

 private:
  std::deque<Counts> counts_;  // a deque grows without holding two copies
  std::deque<std::vector<Codon>> codons_;
};

struct LabelledGenes {
  Genes genes;
  std::vector<std::string> species;
  std::vector<Index> labels;  ///< positions in `species`
  std::vector<Index> groups;  ///< rows with the same number stay on one side of every split
};

enum class Features {
  kCounts,           ///< the paper's
  kRootFrequencies,  ///< free of the gene's length, and of about equal variance for rare and common codons
};

/// [genes, 64], before standardisation.
Tensor features_of(const Genes& genes, Features kind);

/// Each gene's 64 standardised features, then how often each codon follows each other.
inline constexpr Index kPairFeatures = kCodons + kCodons * kCodons;
Tensor pair_features(const Genes& genes, std::span<const Index> rows, const Tensor& standardized);

}  // namespace helixgrad::codon
