#pragma once

#include <span>

#include <helixgrad/engine/tensor.hpp>

namespace helixgrad {

/// Turns one or more sets of scores into probabilities: softmax(Σ weight · scores + bias).
struct Calibration {
  /// Averages `sets` sets of scores for `classes` classes, and adds nothing.
  static Calibration neutral(Index sets, Index classes);

  /// Minimises the log loss on rows that the scores' models were not trained on. A weak pull towards neutral()
  /// keeps it sensible on few rows. With one set and no bias, this is temperature scaling, which changes no call.
  static Calibration fit(std::span<const Tensor> scores, std::span<const Index> labels, bool with_bias);

  Tensor probabilities(std::span<const Tensor> scores) const;

  Tensor weights, bias;  ///< [sets] and [classes]
};

}  // namespace helixgrad
