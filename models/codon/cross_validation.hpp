// The paper's protocol: hold out a test set, cut the rest into folds, and score each fold's model on the test set.
#pragma once

#include <helixgrad/models/codon/train.hpp>
#include <helixgrad/models/evaluation/confusion.hpp>

namespace helixgrad::codon {

struct CrossValidationPlan {
  CrossValidationPlan(const Dataset& dataset, Index fold_count, double test_share, std::uint64_t seed);

  std::vector<Index> test;
  std::vector<Split> folds;
};

struct FoldResult {
  double validation_accuracy;  ///< on the rows that chose the epoch, so a little flattering
  Tensor test_probabilities;
  TrainingRecord record;
};

FoldResult score_fold(const Model& model, const LabelledGenes& data, const Split& split, std::span<const Index> test);

/// Counts the likeliest class of each row against its label.
Confusion confusion_of(const Tensor& probabilities, std::span<const Index> labels);

/// How often a pool of `size` rows, drawn from one species without replacement, is nearest to that species: the mean
/// over the species that have so many rows. NaN if none has.
double pool_accuracy(const Profiles& profiles, const Tensor& probabilities, std::span<const Index> labels, Index size,
                     Random random);

}  // namespace helixgrad::codon
