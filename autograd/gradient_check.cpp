#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include <helixgrad/autograd/gradient_check.hpp>
#include <helixgrad/engine/eigen.hpp>

namespace helixgrad {

GradientCheck check_gradients(FunctionRef<Variable()> function, std::span<const Variable> inputs,
                              const GradientCheckOptions& options) {
  Random random(1);
  for (const Variable& input : inputs) input.clear_gradient();
  const Variable y = function();
  const Tensor weights = Tensor::normal(y.shape(), 1, random.fork("weights"));
  const auto terms = [&](const Tensor& result) {
    return Eigen::ArrayXd(array(result).cast<double>() * array(weights).cast<double>());
  };
  // What rounding alone can put into one difference quotient. It is forgiven, so that a zero gradient can pass.
  const double noise = std::numeric_limits<Real>::epsilon() * terms(y.value()).matrix().norm() / options.step;
  y.backward(weights);

  const NoGradient no_gradient;
  const auto slope = [&](Real& entry) {
    const Real low = static_cast<Real>(entry - options.step), high = static_cast<Real>(entry + options.step);
    const Scoped restore(entry, high);
    const double above = terms(function().value()).sum();
    entry = low;
    return (above - terms(function().value()).sum()) / (high - low);
  };
  GradientCheck worst{true, 0, "no difference"};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& gradient = inputs[i].gradient();
    std::vector<Index> entries(inputs[i].value().size());
    std::iota(entries.begin(), entries.end(), 0);
    random.shuffle(entries);
    const Index count = std::min(std::ssize(entries), options.most_entries);
    Eigen::VectorXd tape(count), numeric(count);
    for (Index e = 0; e < count; ++e) {
      tape[e] = gradient.defined() ? gradient[entries[e]] : 0;
      numeric[e] = slope(inputs[i].value()[entries[e]]);
    }
    inputs[i].clear_gradient();
    const double excess = (tape - numeric).norm() - 2 * noise * std::sqrt(static_cast<double>(count));
    if (excess <= 0) continue;
    const double error = std::isfinite(excess) ? excess / numeric.norm() : std::numeric_limits<double>::infinity();
    if (error <= worst.error) continue;
    Index e = 0;
    (tape - numeric).cwiseAbs().maxCoeff(&e);
    worst = {
        error <= options.tolerance, error,
        text("input ", i, ", entry ", entries[e], ": the tape gives ", tape[e], ", differences give ", numeric[e])};
  }
  return worst;
}

}  // namespace helixgrad
