#pragma once

#include <helixgrad/autograd/ops/normalization.hpp>
#include <helixgrad/autograd/parameters.hpp>

namespace helixgrad {

/// Standardises each row of [..., features] on its own, then scales and shifts each feature.
class LayerNorm {
 public:
  LayerNorm(const Scope& scope, Index features, Real epsilon = 1e-3F)
      : scale_(scope.parameter("scale", {features}, Initializer::constant(1))),
        shift_(scope.parameter("shift", {features}, Initializer::constant(0))),
        epsilon_(epsilon) {}

  Variable operator()(const Variable& x) const { return layer_norm(x, scale_, shift_, epsilon_); }

 private:
  Variable scale_, shift_;
  Real epsilon_;
};

}  // namespace helixgrad
