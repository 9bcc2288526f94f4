#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <helixgrad/models/training/trainer.hpp>

namespace helixgrad {

/// The paper's settings, or the best that we know.
enum class Recipe { kDefault, kPaper };

/// How a model was trained. It holds no time or path, so that the same seed and data give the same file.
struct TrainingRecord {
  Recipe recipe = Recipe::kDefault;
  std::uint64_t seed = 0;
  Index training_rows = 0, validation_rows = 0;
  Index batch = 0;
  double learning_rate = 0;
  std::vector<History> members{};
  std::vector<std::string> notes{};  ///< whatever a user of the model should know
};

}  // namespace helixgrad
