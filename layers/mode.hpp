#pragma once

#include <helixgrad/engine/random.hpp>

namespace helixgrad {

/// Tells layers whether they are predicting (the default) or training.
class Mode {
 public:
  Mode() = default;

  /// Dropout draws its masks from `noise`, and batch norm learns from the batch.
  explicit Mode(Random& noise) : noise_(&noise) {}

  bool training() const { return noise_ != nullptr; }
  Random& noise() const { return *noise_; }

 private:
  Random* noise_ = nullptr;
};

}  // namespace helixgrad
