#pragma once

#include <helixgrad/models/classifiers/classifier.hpp>

namespace helixgrad {

/// A trained one-against-one SVM with an RBF kernel. LIBSVM trains it, in the analysis library; predicting is a
/// radial-basis layer and a product, so a model opens without LIBSVM.
class SupportVectors final : public Classifier {
 public:
  /// For each class c, "vectors<c>" is [n, features] and "coefficients<c>" is [n, classes - 1], against each other
  /// class in order. "offsets" is [classes, classes], for pairs i < j. "gamma" is the radial-basis layer's.
  SupportVectors(const ClassifierSettings& settings, const NamedTensors& tensors);

  /// The pairs that each class wins, with the margins breaking ties.
  Tensor scores(Index count, FeatureSource features) const override;
  NamedTensors tensors() const override { return tensors_; }

 private:
  NamedTensors tensors_;
  std::vector<Tensor> vectors_, coefficients_;
  Tensor offsets_, gamma_;
};

}  // namespace helixgrad
