// The passes of batch norm (down columns) and layer norm (along rows).
#pragma once

#include <helixgrad/engine/kernels/functions.hpp>
#include <helixgrad/engine/kernels/reduce.hpp>

namespace helixgrad::HELIXGRAD_LEVEL {

struct Factors {
  Vec weight, value;
};

/// With {w, v} = term(i, at): sums[0][j] += Σ_i w and sums[1][j] += Σ_i w v.
[[gnu::always_inline]] inline void add_column_sums(Extent extent, Real* sums, auto term) {
  const Target totals{{sums, extent.columns}, true};
  for_bands(extent, [=](Index begin, Index end, auto at) {
    Vec plain{}, weighted{};
    for (Index i = begin; i < end; ++i) {
      const Factors factors = term(i, at);
      plain += factors.weight;
      weighted = madd(factors.weight, factors.value, weighted);
    }
    put(totals, 0, at, plain);
    put(totals, 1, at, weighted);
  });
}

/// Σ d and Σ d², where d = x - origin. An origin near the mean keeps the variance exact in a single pass.
inline void column_moments(Extent extent, const Real* x, const Real* origin, Real* sums) {
  add_column_sums(extent, sums, [=](Index i, auto at) {
    const Vec distance = at.load(x + i * extent.columns) - at.load(origin);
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
  add_column_sums(extent, sums, [=, f = affine](Index i, auto at) {
    return affine_terms(f, x + i * extent.columns, dy + i * extent.columns, at);
  });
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

/// Finds each row's statistics, then y = (x - mean) inverse_deviation scale + shift. Each stage runs over a band of
/// rows before the next starts, so that the CPU can overlap their latencies.
inline void layer_norm(Extent extent, const LayerNormRows& rows, Real epsilon, const Real* shift, Real* y) {
  const Index width = extent.columns;
  const Real share = 1 / static_cast<Real>(width);
  for_lanes(extent.rows, [=, r = rows](auto band) {
    const Index top = band.first, end = lesser(top + kLanes, extent.rows);
    const auto centred = [=](Index i, auto at) { return at.load(r.x + i * width) - r.means[i]; };
    for (Index i = top; i < end; ++i)
      r.means[i] = share * sum_row(width, [=](auto at) { return at.load(r.x + i * width); });
    for (Index i = top; i < end; ++i)
      r.inverse_deviations[i] = sum_row(width, [=](auto at) { return centred(i, at) * centred(i, at); });
    band.store(r.inverse_deviations, 1 / sqrt(share * band.load(r.inverse_deviations) + epsilon));
    for_lanes(width, [=](auto at) {
      for (Index i = top; i < end; ++i)
        at.store(y + i * width, madd(centred(i, at) * r.inverse_deviations[i], at.load(r.scale), at.load(shift)));
    });
  });
}

/// With x̂ the standardised row and g = dy scale: adds Σ dy and Σ dy x̂ to `sums`, and sets
/// dx = inverse_deviation (g - mean(g) - x̂ mean(g x̂)).
inline void layer_norm_gradient(Extent extent, const LayerNormRows& rows, const Real* dy, Real* dx, Real* sums) {
  const Index width = extent.columns;
  const Real share = 1 / static_cast<Real>(width);
  const auto standard = [r = rows, width](Index i, auto at) {
    return (at.load(r.x + i * width) - r.means[i]) * r.inverse_deviations[i];
  };
  const auto g = [=, r = rows](Index i, auto at) { return at.load(dy + i * width) * at.load(r.scale); };
  add_column_sums(extent, sums, [=](Index i, auto at) { return Factors{at.load(dy + i * width), standard(i, at)}; });
  for (Index i = 0; i < extent.rows; ++i) {
    const Real level = share * sum_row(width, [=](auto at) { return g(i, at); });
    const Real slope = share * sum_row(width, [=](auto at) { return g(i, at) * standard(i, at); });
    const Real factor = rows.inverse_deviations[i];
    for_lanes(width, [=](auto at) { at.store(dx + i * width, factor * (g(i, at) - level - standard(i, at) * slope)); });
  }
}

}  // namespace helixgrad::HELIXGRAD_LEVEL
