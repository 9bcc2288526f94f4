#pragma once

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

/// Scaled dot-product attention, softmax(q kᵀ / √d) v, for queries [batch, m, width] and keys and values
/// [batch, n, width]. Each head works on its own d = width / heads columns.
Variable attention(const Variable& queries, const Variable& keys, const Variable& values, Index heads = 1);

}  // namespace helixgrad
