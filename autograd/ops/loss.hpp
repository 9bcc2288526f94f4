#pragma once

#include <span>

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

/// The mean over rows of -log softmax(logits)[label], for logits [rows, classes]. If `class_weights` is given, each
/// row's term is first multiplied by its label's weight.
Variable cross_entropy(const Variable& logits, std::span<const Index> labels, std::span<const Real> class_weights = {});

/// The mean of (prediction - target)², for equal shapes.
Variable mean_squared_error(const Variable& prediction, const Variable& target);

}  // namespace helixgrad
