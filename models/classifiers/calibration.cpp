#include <helixgrad/autograd/ops.hpp>
#include <helixgrad/autograd/optimizer.hpp>
#include <helixgrad/autograd/schedule.hpp>
#include <helixgrad/models/classifiers/calibration.hpp>

namespace helixgrad {
namespace {

Variable blend(std::span<const Tensor> scores, const Variable& weights, const Variable& bias) {
  Variable total = bias;
  for (Index set = 0; set < std::ssize(scores); ++set) total = total + scores[set] * select(weights, 0, set);
  return total;
}

}  // namespace

Calibration Calibration::neutral(Index sets, Index classes) {
  return {Tensor::full({sets}, 1 / static_cast<Real>(sets)), Tensor::zeros({classes})};
}

Calibration Calibration::fit(std::span<const Tensor> scores, std::span<const Index> labels, bool with_bias) {
  constexpr int kSteps = 200;
  Calibration start = neutral(std::ssize(scores), scores.front().columns());
  if (labels.empty()) return start;
  // Weights are trained through their logarithms, so they stay positive.
  Parameters parameters(Random(0));
  const Real pull = 1 / static_cast<Real>(labels.size());
  const Variable logs =
      (parameters / "weights").parameter("log", start.weights.shape(), Initializer::constant(0), pull / 2);
  const Variable bias =
      with_bias ? (parameters / "bias").parameter("value", start.bias.shape(), Initializer::constant(0), 8 * pull)
                : start.bias;
  Optimizer adam(parameters);
  for (int step = 0; step < kSteps; ++step) {
    cross_entropy(blend(scores, exp(logs) * start.weights, bias), labels).backward();
    adam.step(Schedule{Schedule::Kind::kCosine, 0.1}(static_cast<double>(step) / kSteps));
  }
  return {(exp(logs) * start.weights).value(), bias.value()};
}

Tensor Calibration::probabilities(std::span<const Tensor> scores) const {
  return softmax(blend(scores, weights, bias)).value();
}

}  // namespace helixgrad
