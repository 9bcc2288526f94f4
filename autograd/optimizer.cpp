#include <algorithm>
#include <cmath>
#include <numeric>

#include <helixgrad/autograd/optimizer.hpp>
#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/threads.hpp>

namespace helixgrad {

Optimizer::Optimizer(const Parameters& parameters, const OptimizerOptions& options) : options_(options) {
  constexpr Index kRun = 16384;
  for (const Parameter& parameter : parameters.all()) {
    if (!parameter.trainable()) continue;
    const Shape& shape = parameter.variable.shape();
    for (Index first = 0; first < shape.size(); first += kRun) {
      runs_.push_back({slots_.size(), first, std::min(kRun, shape.size() - first)});
    }
    slots_.push_back({parameter, Tensor::zeros(shape), Tensor::zeros(shape)});
  }
  mean_run_ = parameters.trainable_count() / std::max<Index>(std::ssize(runs_), 1);
}

Real Optimizer::gradient_norm() const {
  const Tensor squares = Tensor::empty({std::ssize(runs_)});
  parallel_each(squares.size(), mean_run_, [&](Index i) {
    const Run& run = runs_[i];
    const Tensor& gradient = slots_[run.slot].parameter.variable.gradient();
    squares[i] = gradient.defined() ? kernels().dot(run.count, &gradient[run.first], &gradient[run.first]) : 0;
  });
  return static_cast<Real>(std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0)));
}

void Optimizer::step(Real rate) {
  const OptimizerOptions& o = options_;
  const bool adam = o.method == Method::kAdam;
  const Real clip = o.clip_norm > 0 ? std::min<Real>(o.clip_norm / (gradient_norm() + 1e-6F), 1) : 1;
  // Adam's moments start at 0, so at step t they are too small by 1 - βᵗ. Both corrections fold into rate and ε.
  const double steps = ++steps_[0];
  const auto first_bias = static_cast<Real>(1 - std::pow(o.beta1, steps));
  const auto second_bias = static_cast<Real>(std::sqrt(1 - std::pow(o.beta2, steps)));

  parallel_each(std::ssize(runs_), 8 * mean_run_, [&](Index i) {
    const Run& run = runs_[i];
    const Slot& slot = slots_[run.slot];
    const Variable& weights = slot.parameter.variable;
    if (!weights.gradient().defined()) return;
    (adam ? kernels().adam : kernels().sgd)({
        .count = run.count,
        .weights = &weights.value()[run.first],
        .gradient = &weights.gradient()[run.first],
        .first_moment = &slot.first_moment[run.first],
        .second_moment = &slot.second_moment[run.first],
        .gradient_scale = clip,
        .l2 = o.l2 ? 2 * slot.parameter.l2 : 0,
        .keep = weights.shape().rank() >= 2 ? 1 - rate * o.weight_decay : 1,
        .rate = adam ? rate * second_bias / first_bias : rate,
        .beta1 = o.beta1,
        .beta2 = o.beta2,
        .epsilon = o.epsilon * second_bias,
    });
  });
  for (const Slot& slot : slots_) slot.parameter.variable.clear_gradient();
}

NamedTensors Optimizer::state() const {
  NamedTensors tensors{{"steps", steps_}};
  for (const Slot& slot : slots_) {
    tensors["first." + slot.parameter.name] = slot.first_moment;
    tensors["second." + slot.parameter.name] = slot.second_moment;
  }
  return tensors;
}

}  // namespace helixgrad
