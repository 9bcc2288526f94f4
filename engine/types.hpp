#pragma once

#include <cstddef>

namespace helixgrad {

/// The type of every tensor value. It is float, except in the library's float64 twin (`helixgrad::float64`), which
/// runs the same sources precisely enough for strict gradient checks.
#ifdef HELIXGRAD_FLOAT64
using Real = double;
#else
using Real = float;
#endif

/// Sizes, positions and strides. Signed, so that strides may run backwards.
using Index = std::ptrdiff_t;

static constexpr Index divide_up(Index count, Index size) { return (count + size - 1) / size; }
static constexpr Index round_up(Index count, Index size) { return divide_up(count, size) * size; }

}  // namespace helixgrad
