// Optimiser steps, each a single pass over the weights with clipping, L2 and weight decay folded in.
#pragma once

#include <helixgrad/engine/kernels/functions.hpp>

namespace helixgrad::HELIXGRAD_LEVEL {

/// w = keep · w - rate · direction(g, at).
inline void descend(const WeightUpdate u, auto direction) {
  for_lanes(u.count, [=](auto at) {
    const Vec w = at.load(u.weights);
    const Vec g = u.gradient_scale * at.load(u.gradient) + u.l2 * w;
    at.store(u.weights, u.keep * w - u.rate * direction(g, at));
  });
}

/// The direction is m = β₁ m + g.
inline void sgd(const WeightUpdate& update) {
  descend(update, [u = update](Vec g, auto at) {
    const Vec m = u.beta1 * at.load(u.first_moment) + g;
    at.store(u.first_moment, m);
    return m;
  });
}

/// The direction is m / (√v + ε), where m and v are running means of g and g². Bias correction is the caller's.
inline void adam(const WeightUpdate& update) {
  descend(update, [u = update](Vec g, auto at) {
    const Vec m = u.beta1 * at.load(u.first_moment) + (1 - u.beta1) * g;
    const Vec v = u.beta2 * at.load(u.second_moment) + (1 - u.beta2) * g * g;
    at.store(u.first_moment, m);
    at.store(u.second_moment, v);
    return m / (sqrt(v) + u.epsilon);
  });
}

}  // namespace helixgrad::HELIXGRAD_LEVEL
