// Ops that move values without changing them. Each gradient moves them back.
#pragma once

#include <span>

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

/// The same values in another shape, without a copy.
Variable reshape(const Variable& x, const Shape& shape);

/// Swaps two axes.
Variable transpose(const Variable& x, int first, int second);

/// Entries [begin, end) along `axis`.
Variable slice(const Variable& x, int axis, Index begin, Index end);

/// Entry `position` along `axis`, which the result lacks.
Variable select(const Variable& x, int axis, Index position);

/// Joins along `axis`; the other axes must agree.
Variable concatenate(std::span<const Variable> parts, int axis);
inline Variable concatenate(std::initializer_list<Variable> parts, int axis) {
  return concatenate(std::span(parts), axis);
}

/// y[i] = table[chosen[i]], along the first axis.
Variable gather(const Variable& table, std::span<const Index> chosen);

}  // namespace helixgrad
