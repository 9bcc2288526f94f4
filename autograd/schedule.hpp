#pragma once

#include <cmath>
#include <numbers>

#include <helixgrad/engine/types.hpp>

namespace helixgrad {

/// How the learning rate changes over a training run.
struct Schedule {
  enum class Kind {
    kConstant,
    kCosine,    ///< falls from the peak to 0 along half a cosine
    kOneCycle,  ///< first rises from a 25th of the peak, over the `warm_up` share of the run
  };

  Kind kind = Kind::kConstant;
  double peak = 1e-3;
  double warm_up = 0.25;

  /// The rate when `progress`, from 0 to 1, of the run is done.
  Real operator()(double progress) const {
    const auto glide = [](double from, double to, double share) {
      return static_cast<Real>(to + (from - to) * (1 + std::cos(std::numbers::pi * share)) / 2);
    };
    if (kind == Kind::kConstant) return static_cast<Real>(peak);
    if (kind == Kind::kCosine) return glide(peak, 0, progress);
    if (progress < warm_up) return glide(peak / 25, peak, progress / warm_up);
    return glide(peak, 0, (progress - warm_up) / (1 - warm_up));
  }
};

}  // namespace helixgrad
