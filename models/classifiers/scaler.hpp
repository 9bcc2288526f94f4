#pragma once

#include <span>

#include <helixgrad/engine/tensor.hpp>

namespace helixgrad {

/// Standardises features: (x - mean) · scale.
struct Scaler {
  /// From the given rows of x, and no others. A feature that is constant there keeps a scale of 1.
  static Scaler fit(const Tensor& x, std::span<const Index> rows);

  /// The chosen rows of x, or rows [begin, end), standardised.
  Tensor operator()(const Tensor& x, std::span<const Index> rows) const;
  Tensor operator()(const Tensor& x, Index begin, Index end) const;

  Tensor mean, scale;  ///< [features]
};

}  // namespace helixgrad
