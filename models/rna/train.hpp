#pragma once

#include <optional>

#include <helixgrad/models/rna/model.hpp>

namespace helixgrad::rna {

/// What is left unset comes from the recipe, the architecture and the amount of data.
struct TrainOptions {
  Architecture architecture = architecture_named("compact");  ///< its window is taken from the data
  Recipe recipe = Recipe::kDefault;
  std::uint64_t seed = 1;
  double validation = 0.1;  ///< the share of rows held out; with 0, every epoch runs and the last one is kept
  Precision precision = Precision::kFloat32;
  std::optional<Index> members{}, epochs{}, batch{};
  std::optional<double> learning_rate{};
};

inline Index member_count(const TrainOptions& options) {
  return options.members.value_or(options.recipe == Recipe::kPaper ? 3 : 1);
}

/// The settings of the training loop for `rows` training rows.
TrainingOptions training_options(const TrainOptions& options, Index rows);

/// Trains each member on the same split, in which overlapping windows stay together.
Model train(const LabelledWindows& data, const TrainOptions& options, TrainingObserver* observer = nullptr);

}  // namespace helixgrad::rna
