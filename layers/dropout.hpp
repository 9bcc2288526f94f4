#pragma once

#include <helixgrad/autograd/ops/activation.hpp>
#include <helixgrad/layers/mode.hpp>

namespace helixgrad {

/// Zeroes a random share of the values in training, and does nothing in prediction.
class Dropout {
 public:
  explicit Dropout(Real rate) : rate_(rate) {}

  Variable operator()(Variable x, Mode mode) const {
    if (!mode.training() || rate_ == 0) return x;
    return dropout(std::move(x), rate_, mode.noise().bits());
  }

 private:
  Real rate_;
};

}  // namespace helixgrad
