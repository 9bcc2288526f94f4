#pragma once

#include <helixgrad/autograd/ops/rearrange.hpp>
#include <helixgrad/autograd/parameters.hpp>

namespace helixgrad {

/// A trained vector for each of `entries` tokens.
class Embedding {
 public:
  struct Options {
    Index entries, features;
  };

  Embedding(const Scope& scope, const Options& o)
      : table_(scope.parameter("table", {o.entries, o.features}, Initializer::glorot_uniform(o.entries, o.features))) {}

  /// [tokens, features].
  Variable operator()(std::span<const Index> tokens) const { return gather(table_, tokens); }
  const Variable& table() const { return table_; }

 private:
  Variable table_;
};

}  // namespace helixgrad
