#pragma once

#include <span>

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

/// One direction's weights. Columns come in three blocks of `units`: reset gate r, update gate z, candidate n.
struct GruWeights {
  Variable input;           ///< [features, 3 units]
  Variable recurrent;       ///< [units, 3 units]
  Variable bias;            ///< [3 units]
  Variable recurrent_bias;  ///< [3 units] in the reset-after form; undefined selects the reset-before form
};

/// Runs a GRU from a zero state over x [batch, steps, features], and gives every state: [batch, steps, units] for
/// each of one or two directions, side by side. The second direction runs from the last step to the first.
Variable gru(const Variable& x, std::span<const GruWeights> directions);

}  // namespace helixgrad
