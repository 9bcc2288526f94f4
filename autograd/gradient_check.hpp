#pragma once

#include <span>
#include <string>

#include <helixgrad/autograd/tape.hpp>
#include <helixgrad/engine/function_ref.hpp>

namespace helixgrad {

/// The defaults suit the precision. In float32 the step is so long that it may cross the kink of a ReLU or a
/// maximum; check such functions with `helixgrad::float64`.
struct GradientCheckOptions {
  double step = sizeof(Real) == sizeof(float) ? 1e-2 : 1e-6;
  double tolerance = sizeof(Real) == sizeof(float) ? 3e-3 : 1e-6;
  Index most_entries = 200;  ///< per input; a larger one is sampled
};

struct GradientCheck {
  bool passed;
  double error;        ///< of the worst input: ‖tape - numeric‖ / ‖numeric‖, signs included
  std::string detail;  ///< which input that was, and its worst entry
};

/// Compares the tape's gradients of `function`, with respect to the trainable leaves `inputs` that it reads, with
/// central differences. A result of any shape is reduced to a scalar by random weights, in float64.
GradientCheck check_gradients(FunctionRef<Variable()> function, std::span<const Variable> inputs,
                              const GradientCheckOptions& options = {});

}  // namespace helixgrad
