#pragma once

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

/// What batch norm learns from the data and not from gradients. Each is [channels], but `batches` is a scalar.
struct RunningStatistics {
  Tensor mean, variance, batches;
};

struct BatchNormOptions {
  Real epsilon = 1e-3F;
  Real keep = 0.99F;  ///< of the running statistics, per batch; until 1 / (1 - keep) batches, they are a plain mean
  bool relu = false;  ///< follow with ReLU, in the same pass
};

/// y = scale (x - mean) / sqrt(variance + ε) + shift for each channel of x [..., channels]. Training uses the
/// batch's mean and variance, and updates `running`; prediction uses `running`.
Variable batch_norm(Variable x, const Variable& scale, const Variable& shift, const RunningStatistics& running,
                    bool training, const BatchNormOptions& options = {});

/// The same formula along each row of x [..., features], with that row's own mean and variance.
Variable layer_norm(const Variable& x, const Variable& scale, const Variable& shift, Real epsilon);

}  // namespace helixgrad
