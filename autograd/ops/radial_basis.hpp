#pragma once

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

/// φ[i, k] = exp(-½ Σ_j gamma[j] (x[i, j] - centroids[k, j])²), for x [rows, features], centroids [count, features]
/// and gamma [features], which must not be negative.
Variable radial_basis(const Variable& x, const Variable& centroids, const Variable& gamma);

}  // namespace helixgrad
