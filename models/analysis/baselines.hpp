// Training for the classifiers that are not networks. They take any feature matrix.
#pragma once

#include <helixgrad/models/classifiers/classifier.hpp>

namespace helixgrad::analysis {

/// Learns a classifier of any family.
std::unique_ptr<Classifier> learn(const Lesson& lesson);

/// Each gives the tensors that load_classifier() takes, for the rows of x and their labels.

/// Breiman's forest: bootstrap samples, √features candidates per split, Gini impurity, trees grown until pure.
NamedTensors grow_forest(const ClassifierSettings& settings, const Tensor& x, std::span<const Index> labels,
                         Random random);

/// AdaBoost in its form for many classes (SAMME), on stumps.
NamedTensors boost_stumps(const ClassifierSettings& settings, const Tensor& x, std::span<const Index> labels);

/// LIBSVM's C-SVC, with C = 1 and the kernel exp(-‖a - b‖² / features).
NamedTensors fit_support_vectors(const ClassifierSettings& settings, const Tensor& x, std::span<const Index> labels);

/// An SVM's training time grows with the square of the rows or worse, so above this many it takes a stratified
/// sample, and says so in the model's notes.
inline constexpr Index kMostSvmRows = 20000;

}  // namespace helixgrad::analysis
