// Elementary functions of a vector.
#pragma once

#include <helixgrad/engine/kernels/vector.hpp>

namespace helixgrad::HELIXGRAD_LEVEL {

/// Keeps NaN, so that a diverged network shows in its loss.
inline Vec relu(Vec x) { return x < 0 ? Vec{} : x; }

/// Exactly 0 where the result would be denormal; Eigen's levels differ there.
inline Vec exp(Vec x) { return x < Real{kFloat ? -87 : -708} ? Vec{} : packet::pexp(x); }

inline Vec sigmoid(Vec x) { return 1 / (1 + exp(-x)); }

inline Vec tanh(Vec x) {
#ifdef HELIXGRAD_FLOAT64
  return 2 * sigmoid(2 * x) - 1;  // Eigen 3.4 has no float64 packet for it
#else
  return packet::ptanh(x);
#endif
}

/// Correctly rounded, unlike Eigen's default, which also loses tiny arguments.
inline Vec sqrt(Vec x) {
  for (Index lane = 0; lane < kLanes; ++lane) x[lane] = kFloat ? __builtin_sqrtf(x[lane]) : __builtin_sqrt(x[lane]);
  return x;
}

}  // namespace helixgrad::HELIXGRAD_LEVEL
