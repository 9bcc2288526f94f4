#pragma once

#include <functional>
#include <vector>

#include <helixgrad/autograd/tape.hpp>
#include <helixgrad/layers/mode.hpp>

namespace helixgrad {

/// Stages that run one after another. A stage is a layer, an op or a lambda, taking (x) or (x, mode).
class Sequential {
 public:
  template <class... Stages>
  static Sequential of(Stages... stages) {
    Sequential layers;
    layers.add(std::move(stages)...);
    return layers;
  }

  template <class... Stages>
  void add(Stages... stages) {
    (add_one(std::move(stages)), ...);
  }

  Variable operator()(Variable x, Mode mode) const {
    for (const auto& stage : stages_) x = stage(std::move(x), mode);
    return x;
  }

 private:
  template <class Stage>
  void add_one(Stage stage) {
    if constexpr (std::is_invocable_v<const Stage&, Variable, Mode>) {
      stages_.emplace_back(std::move(stage));
    } else {
      stages_.emplace_back([stage = std::move(stage)](Variable x, Mode /*mode*/) { return stage(std::move(x)); });
    }
  }

  std::vector<std::function<Variable(Variable, Mode)>> stages_;
};

}  // namespace helixgrad
