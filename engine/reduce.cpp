#include <algorithm>
#include <bit>

#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/reduce.hpp>
#include <helixgrad/engine/threads.hpp>

namespace helixgrad {
namespace {

constexpr Index kMostGroups = 16;
constexpr Index kLeastGroupCost = 65536;

/// A power of two, so that usual thread counts divide it. Each group must outweigh the handling of its own total.
Index group_count(Index count, Index cost, Index total_size) {
  const Index affordable = std::min(count, count * cost / std::max(kLeastGroupCost, 16 * total_size));
  return static_cast<Index>(std::bit_floor(static_cast<std::size_t>(std::clamp<Index>(affordable, 1, kMostGroups))));
}

}  // namespace

Tensor reduce(Reduction kind, const Tensor& x, int axis, Real scale) {
  const AroundAxis view(x.shape(), axis);
  const Index length = view.length, inner = view.inner;
  if (length == 0) fail("reduce: axis ", axis, " of shape ", x.shape(), " is empty");
  // A long axis is reduced in groups first. Their number ignores `outer`, so that no row depends on its batch.
  const Index groups = group_count(length, inner, inner);
  Tensor y = Tensor::empty(groups == 1 ? x.shape().without(axis) : x.shape().with(axis, groups));
  if (groups == 1) {
    parallel_for(view.outer, length * inner, [&](Index begin, Index end) {
      kernels().reduce(kind, end - begin, {length, inner}, &x[begin * length * inner], scale, &y[begin * inner]);
    });
    return y;
  }
  parallel_each(view.outer * groups, length * inner / groups, [&](Index item) {
    const Index begin = length * item / groups, end = length * (item + 1) / groups;
    kernels().reduce(kind, 1, {end - begin, inner}, &x[begin * inner], 1, &y[item * inner]);
  });
  return reduce(kind, y, axis, scale);
}

Tensor sum_to(const Tensor& x, const Shape& shape) {
  const Shape& full = x.shape();
  const int missing = full.rank() - shape.rank();
  const auto stretched = [&](int axis) { return axis < missing || shape[axis - missing] == 1; };
  if (x.size() == 0) return Tensor::zeros(shape);
  Tensor total = x;
  Index outer = 1;
  for (int first = 0, last = 0; first < full.rank(); first = last) {  // neighbouring axes go in one pass
    while (last < full.rank() && stretched(last) == stretched(first)) ++last;
    const Index length = full.span(first, last);
    if (!stretched(first)) {
      outer *= length;
    } else if (length > 1) {
      total = reduce(Reduction::kSum, total.reshaped({outer, length, full.span(last, full.rank())}), 1);
    }
  }
  return total.reshaped(shape);
}

PoolVector<Index> argmax_rows(const Tensor& x) {
  PoolVector<Index> positions(x.rows());
  const Index width = x.columns();
  parallel_for(x.rows(), 2 * width + 32, [&](Index begin, Index end) {
    kernels().argmax({end - begin, width}, {&x[begin * width], width}, &positions[begin]);
  });
  return positions;
}

Tensor parallel_sum(Index count, Index cost, const Shape& shape, FunctionRef<void(Index, Index, Real*)> add) {
  const Index size = shape.size(), groups = group_count(count, cost, size);
  const Tensor totals = Tensor::empty({groups, size});
  parallel_each(groups, count * cost / groups, [&](Index group) {
    std::fill_n(&totals[group * size], size, Real{0});
    add(count * group / groups, count * (group + 1) / groups, &totals[group * size]);
  });
  if (groups == 1) return totals.reshaped(shape);
  Tensor total = Tensor::empty(shape);
  parallel_for(size, groups, [&](Index begin, Index end) {
    for (Index group = 0; group < groups; ++group) {
      kernels().map(Unary::kIdentity, {1, end - begin}, {&totals[group * size + begin], 0},
                    {{&total[begin], 0}, group > 0});
    }
  });
  return total;
}

}  // namespace helixgrad
