#pragma once

#include <helixgrad/models/rna/model.hpp>

namespace helixgrad::rna {

struct Explanation {
  Real probability;

  /// [width, 4]: the change in probability when a position becomes A, C, G or U. The centre is left alone, as the
  /// model never saw another base there.
  Tensor effects;

  /// [width]: where the attention layer looked, averaged over the members; it sums to 1. Undefined if there is none.
  Tensor attention;
};

Explanation explain(const Model& model, std::span<const Base> window);

/// A sequence logo from [width, 4] base counts: each base's share of its position's information, in bits.
Tensor logo_heights(const Tensor& counts);

}  // namespace helixgrad::rna
