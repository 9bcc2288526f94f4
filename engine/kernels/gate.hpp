// See autograd/ops/gate.cpp for the equations.
#pragma once

#include <helixgrad/engine/kernels/vector.hpp>

namespace helixgrad::HELIXGRAD_LEVEL {

inline void gate(Extent extent, GatedImage in, Real* y) {
  for_rows(extent, [=](Index i, auto at) {
    const Vec x = at.load(in.x + i * extent.columns);
    at.store(y + i * extent.columns, x * x * at.load(in.by_channel) * in.by_pixel[i]);
  });
}

/// Sets d.x, which may be dy, and d.by_pixel; adds to d.by_channel.
inline void gate_gradient(Extent extent, GatedImage in, const Real* dy, GatedImage d) {
  for (Index i = 0; i < extent.rows; ++i) {
    const Index row = i * extent.columns;
    const Real pixel = in.by_pixel[i];
    d.by_pixel[i] = sum_row(extent.columns, [=](auto at) {
      const Vec x = at.load(in.x + row), channel = at.load(in.by_channel), g = at.load(dy + row) * x;
      at.store(d.x + row, 2 * pixel * g * channel);
      at.store(d.by_channel, at.load(d.by_channel) + g * x * pixel);
      return g * x * channel;
    });
  }
}

}  // namespace helixgrad::HELIXGRAD_LEVEL
