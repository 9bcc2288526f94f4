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
  Confusion validation;  ///< on the rows that chose the epoch, so a little flattering
  Confusion test;
  Tensor test_probabilities;
  TrainingRecord record;
  double seconds;  ///< of training
};

/// Counts the model's calls on some rows against their labels.
Confusion confusion_of(const Tensor& probabilities, std::span<const Index> labels);

/// Trains the folds side by side. finished(fold, model) is called from the thread that trained it.
std::vector<FoldResult> cross_validate(const Dataset& dataset, const CrossValidationPlan& plan,
                                       const TrainOptions& options, FunctionRef<void(Index, const Model&)> finished);

}  // namespace helixgrad::codon
