#pragma once

#include <cmath>
#include <vector>

#include <helixgrad/autograd/ops/gru.hpp>
#include <helixgrad/autograd/parameters.hpp>

namespace helixgrad {

/// A gated recurrent unit over [batch, steps, features], giving [batch, steps, units], or twice the units if
/// bidirectional. The equations are in autograd/ops/gru.cpp.
class Gru {
 public:
  struct Options {
    Index features, units;
    bool bidirectional = false;
    bool reset_after = true;  ///< as in PyTorch and Keras; false is the original form, with a single bias
  };

  Gru(const Scope& scope, const Options& o) {
    const Initializer weights = Initializer::uniform(1 / std::sqrt(static_cast<Real>(o.units)));
    const Initializer zero = Initializer::constant(0);
    const auto add = [&](const Scope& side) {
      directions_.push_back({side.parameter("input", {o.features, 3 * o.units}, weights),
                             side.parameter("recurrent", {o.units, 3 * o.units}, weights),
                             side.parameter("bias", {3 * o.units}, zero),
                             o.reset_after ? side.parameter("recurrent_bias", {3 * o.units}, zero) : Variable()});
    };
    add(scope / "forward");
    if (o.bidirectional) add(scope / "backward");
  }

  Variable operator()(const Variable& x) const { return gru(x, directions_); }

 private:
  std::vector<GruWeights> directions_;
};

}  // namespace helixgrad
