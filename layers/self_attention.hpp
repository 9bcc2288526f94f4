#pragma once

#include <helixgrad/autograd/ops/attention.hpp>
#include <helixgrad/layers/dense.hpp>

namespace helixgrad {

/// Scaled dot-product self-attention over [batch, steps, features]: each step asks (query) which steps (keys)
/// matter to it, and takes their values in that proportion.
class SelfAttention {
 public:
  struct Options {
    Index features;
    Index heads = 1;
  };

  SelfAttention(const Scope& scope, const Options& o)
      : query_(scope / "query", square(o)),
        key_(scope / "key", square(o)),
        value_(scope / "value", square(o)),
        output_(scope / "output", square(o)),
        heads_(o.heads) {}

  Variable operator()(const Variable& x) const { return project(mix(x)); }

  /// The two halves of the layer. The projection is affine, so a network that goes on to average or pick steps can
  /// do that first, and project a few rows in place of all.
  Variable mix(const Variable& x) const { return attention(query_(x), key_(x), value_(x), heads_); }
  Variable project(const Variable& mixed) const { return output_(mixed); }

 private:
  static Dense::Options square(const Options& o) {
    return {.inputs = o.features,
            .outputs = o.features,
            .initializer = Initializer::glorot_uniform(o.features, 3 * o.features)};
  }

  Dense query_, key_, value_, output_;
  Index heads_;
};

}  // namespace helixgrad
