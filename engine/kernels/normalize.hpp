// The passes of batch norm (down columns) and layer norm (along rows).
#pragma once

#include <helixgrad/engine/kernels/functions.hpp>
#include <helixgrad/engine/kernels/reduce.hpp>

namespace helixgrad::HELIXGRAD_LEVEL {

struct Factors {
  Vec weight, value;
};

/// With {w, v} = term(offset of the row, at): sums[0][j] += Σ_i w and sums[1][j] += Σ_i w v.
[[gnu::always_inline]] inline void add_column_sums(Extent extent, Real* sums, auto term) {
  const Target totals{{sums, extent.columns}, true};
  for_bands(extent, [=](Index begin, Index end, auto at) {
    Vec plain{}, weighted{};
    for (Index i = begin; i < end; ++i) {
      const Factors factors = term(i * extent.columns, at);
      plain += factors.weight;
      weighted = madd(factors.weight, factors.value, weighted);
    }
    put(totals, 0, at, plain);
    put(totals, 1, at, weighted);
  });
}

/// Σ d and Σ d², where d = x - origin. An origin near the mean keeps the variance exact in a single pass.
inline void column_moments(Extent extent, const Real* x, const Real* origin, Real* sums) {
  add_column_sums(extent, sums, [=](Index row, auto at) {
    const Vec distance = at.load(x + row) - at.load(origin);
    return Factors{distance, distance};
  });
}

inline void column_affine(Extent extent, const ColumnAffine& affine, const Real* x, Real* y) {
  for_rows(extent, [=, f = affine](Index i, auto at) {
    const Vec shift = f.shift != nullptr ? at.load(f.shift) : Vec{};
    const Vec value = madd(at.load(x + i * extent.columns) - at.load(f.mean), at.load(f.scale), shift);
    at.store(y + i * extent.columns, f.relu ? relu(value) : value);
  });
}

/// {g, x - mean}, where g is dy behind the ReLU. Its input is computed again, which costs less than reading it.
inline Factors affine_terms(const ColumnAffine& f, const Real* x, const Real* dy, auto at) {
  const Vec centred = at.load(x) - at.load(f.mean);
  if (!f.relu) return {at.load(dy), centred};
  return {madd(centred, at.load(f.scale), at.load(f.shift)) > 0 ? at.load(dy) : Vec{}, centred};
}

/// Σ g and Σ g (x - mean).
inline void column_affine_sums(Extent extent, const ColumnAffine& affine, const Real* x, const Real* dy, Real* sums) {
  add_column_sums(extent, sums, [=, f = affine](Index row, auto at) { return affine_terms(f, x + row, dy + row, at); });
}

/// dx = scale (g - line[0] - line[1] (x - mean)).
inline void batch_norm_gradient(Extent extent, const ColumnAffine& affine, const Real* x, const Real* dy,
                                const Real* line, Real* dx) {
  for_rows(extent, [=, f = affine](Index i, auto at) {
    const Index row = i * extent.columns;
    const auto [g, centred] = affine_terms(f, x + row, dy + row, at);
    at.store(dx + row, at.load(f.scale) * (g - madd(centred, at.load(line + extent.columns), at.load(line))));
  });
}

/// y = (x - mean) scale along each row, where scale = 1 / sqrt(variance + epsilon).
inline void standardize_rows(Extent extent, const Real* x, Real epsilon, Real* y, Real* scales) {
  const Index width = extent.columns;
  const Real share = 1 / static_cast<Real>(width);
  for (Index i = 0; i < extent.rows; ++i, x += width, y += width) {
    const Real mean = share * sum_row(width, [=](auto at) { return at.load(x); });
    const Real variance = share * sum_row(width, [=](auto at) { return (at.load(x) - mean) * (at.load(x) - mean); });
    const Real scale = scales[i] = 1 / static_cast<Real>(__builtin_sqrt(variance + epsilon));
    for_lanes(width, [=](auto at) { at.store(y, (at.load(x) - mean) * scale); });
  }
}

/// dx = scale (dy - mean(dy) - y mean(dy y)) along each row.
inline void standardize_rows_gradient(Extent extent, const Real* y, const Real* scales, const Real* dy, Real* dx) {
  const Index width = extent.columns;
  const Real share = 1 / static_cast<Real>(width);
  for (Index i = 0; i < extent.rows; ++i, y += width, dy += width, dx += width) {
    const Real level = share * sum_row(width, [=](auto at) { return at.load(dy); });
    const Real slope = share * dot(width, y, dy);
    for_lanes(width, [=](auto at) { at.store(dx, scales[i] * (at.load(dy) - level - at.load(y) * slope)); });
  }
}

}  // namespace helixgrad::HELIXGRAD_LEVEL
