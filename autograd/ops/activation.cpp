#include <array>

#include <helixgrad/autograd/ops/activation.hpp>
#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/threads.hpp>

namespace helixgrad {
namespace {

Tensor masked(const Tensor& x, DropoutMask mask) {
  Tensor y = x.recycled();
  parallel_runs(x.size(), 3,
                [&](Index first, Index count) { kernels().dropout(mask, first, count, &x[first], &y[first]); });
  return y;
}

}  // namespace

/// Saves y, from which each of these functions' derivatives follows: see with_function in kernels/elementwise.hpp.
Variable apply(Unary function, Variable x) {
  constexpr std::array kNames{"identity", "relu", "sigmoid", "tanh", "exp", "log", "sqrt"};
  const Tensor y = x.value().recycled();
  map(function, x.value(), {y});
  return record(kNames[static_cast<int>(function)], y, {x}, [function, y](const Tensor& dy, Gradients& dx) {
    Tensor term = dy.recycled();
    map_gradient(function, y, dy, {term});
    dx.add(0, std::move(term));
  });
}

/// Saves y, since dx = y (dy - y·dy).
Variable softmax(Variable x) {
  const Tensor y = x.value().recycled();
  const Index width = y.columns();
  parallel_for(y.rows(), 8 * width + 64, [&](Index begin, Index end) {
    kernels().softmax({end - begin, width}, rows_of(x.value(), begin), 1, rows_of(y, begin), nullptr);
  });
  return record("softmax", y, {x}, [y, width](const Tensor& dy, Gradients& dx) {
    Tensor term = dy.recycled();
    parallel_for(y.rows(), 4 * width + 32, [&](Index begin, Index end) {
      kernels().softmax_gradient({end - begin, width}, rows_of(y, begin), rows_of(dy, begin), 1, rows_of(term, begin));
    });
    dx.add(0, std::move(term));
  });
}

/// Saves only the key: dx is dy under the same mask.
Variable dropout(Variable x, Real rate, std::uint64_t key) {
  if (!(rate >= 0 && rate < 1)) fail("dropout: the rate is ", rate, ", expected at least 0 and below 1");
  const DropoutMask mask{key, rate};
  return record("dropout", masked(x.value(), mask), {x},
                [mask](const Tensor& dy, Gradients& dx) { dx.add(0, masked(dy, mask)); });
}

}  // namespace helixgrad
