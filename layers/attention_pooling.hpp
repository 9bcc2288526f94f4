#pragma once

#include <helixgrad/autograd/ops.hpp>
#include <helixgrad/autograd/trace.hpp>
#include <helixgrad/layers/dense.hpp>

namespace helixgrad {

/// Additive attention: reduces [batch, steps, features] to [batch, features] by a weighted sum of the steps.
class AttentionPooling {
 public:
  struct Options {
    Index features, hidden;
  };

  AttentionPooling(const Scope& scope, const Options& o)
      : name_(scope),
        hidden_(scope / "hidden",
                {.inputs = o.features, .outputs = o.hidden, .initializer = Initializer::normal(0.05F)}),
        score_(scope / "score",
               {.inputs = o.hidden, .outputs = 1, .bias = false, .initializer = Initializer::normal(0.05F)}) {}

  /// softmax over the steps of tanh(x W + b) · u: [batch, steps].
  Variable weights(const Variable& x) const { return softmax(reshape(score_(tanh(hidden_(x))), x.shape().without(2))); }

  Variable operator()(const Variable& x) const {
    const auto inside = name_.enter();
    return weighted_sum(x, weights(x));
  }

  /// Σ_t weights[b, t] x[b, t, f]: [batch, features].
  static Variable weighted_sum(const Variable& x, const Variable& weights) {
    return reshape(matmul(reshape(weights, {x.shape()[0], 1, x.shape()[1]}), x), x.shape().without(1));
  }

 private:
  LayerName name_;
  Dense hidden_, score_;
};

}  // namespace helixgrad
