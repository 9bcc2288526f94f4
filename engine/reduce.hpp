// Threaded reductions. The order of every sum is fixed by shapes alone, so results are the same bytes at any
// thread count.
#pragma once

#include <helixgrad/engine/function_ref.hpp>
#include <helixgrad/engine/kernels/table.hpp>
#include <helixgrad/engine/tensor.hpp>

namespace helixgrad {

/// A tensor seen as [outer, length, inner] around one axis.
struct AroundAxis {
  AroundAxis(const Shape& shape, int axis)
      : outer(shape.span(0, shape.position(axis))),
        length(shape[axis]),
        inner(shape.span(shape.position(axis) + 1, shape.rank())) {}

  Index outer, length, inner;
};

/// scale · (the sum or maximum along `axis`), which the result lacks.
Tensor reduce(Reduction kind, const Tensor& x, int axis, Real scale = 1);

/// Undoes broadcasting: sums x over every axis along which `shape` would be stretched to match it.
Tensor sum_to(const Tensor& x, const Shape& shape);

/// The position of each row's maximum; the first, if several tie.
PoolVector<Index> argmax_rows(const Tensor& x);

/// A sum over `count` items. They are cut into groups by `count`, `cost` (see parallel_for) and `shape` alone;
/// add(begin, end, total) adds one group to a zeroed total of that shape, and the totals are added in order.
Tensor parallel_sum(Index count, Index cost, const Shape& shape, FunctionRef<void(Index, Index, Real*)> add);

}  // namespace helixgrad
