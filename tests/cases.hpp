// One definition of each op and layer under test drives both the comparison with PyTorch, in float32 at every
// instruction set, and the finite-difference check, in float64.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <helixgrad/autograd/parameters.hpp>

namespace helixgrad::test {

using Inputs = const std::vector<Variable>&;
using Function = std::function<Variable(Inputs)>;

struct Case {
  std::string name;  ///< as in tests/reference/write_vectors.py
  std::function<Function(const Scope&)> build;
};

std::vector<Case> all_cases();

/// A case on its stored inputs and weights.
struct Trial {
  explicit Trial(const Case& c);
  Variable operator()() const { return function(inputs); }

  NamedTensors stored;
  Parameters parameters;
  Function function;
  std::vector<Variable> inputs;
  std::vector<Variable> leaves;  ///< the inputs, then the weights
  std::vector<std::string> leaf_names;
};

}  // namespace helixgrad::test
