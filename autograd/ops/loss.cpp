#include <helixgrad/autograd/ops/arithmetic.hpp>
#include <helixgrad/autograd/ops/loss.hpp>
#include <helixgrad/autograd/ops/reduction.hpp>
#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/threads.hpp>

namespace helixgrad {

/// A row's term is log Σ exp(logits) - logits[label]. Saves the slope softmax(logits) - onehot(label).
Variable cross_entropy(const Variable& logits, std::span<const Index> labels, std::span<const Real> class_weights) {
  const Tensor& x = logits.value();
  const Index rows = std::ssize(labels), classes = x.columns();
  expect_shape("cross_entropy", "logits", x.shape(),
               {rows, class_weights.empty() ? classes : std::ssize(class_weights)});
  const Tensor slope = Tensor::empty(x.shape()), log_sums = Tensor::empty({rows});
  parallel_for(rows, 8 * classes + 64, [&](Index begin, Index end) {
    kernels().softmax({end - begin, classes}, rows_of(x, begin), 1, rows_of(slope, begin), &log_sums[begin]);
  });
  double total = 0;
  for (Index row = 0; row < rows; ++row) {
    const Index label = labels[row];
    if (label < 0 || label >= classes) fail("cross_entropy: label ", label, " is not one of ", classes, " classes");
    slope[row * classes + label] -= 1;
    Real term = log_sums[row] - x[row * classes + label];
    if (!class_weights.empty()) {
      term *= class_weights[label];
      for (Real& value : slope.row(row)) value *= class_weights[label];
    }
    total += term;
  }
  const Tensor y = Tensor::scalar(static_cast<Real>(total / static_cast<double>(rows)));
  return record("cross_entropy", y, {logits}, [slope, rows](const Tensor& dy, Gradients& dx) {
    zip(Binary::kMultiply, slope, Tensor::scalar(dy.item() / static_cast<Real>(rows)), dx.destination(0));
  });
}

Variable mean_squared_error(const Variable& prediction, const Variable& target) {
  expect_shape("mean_squared_error", "the prediction", prediction.shape(), target.shape());
  const Variable error = prediction - target;
  return mean(error * error);
}

}  // namespace helixgrad
