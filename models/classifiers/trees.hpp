#pragma once

#include <helixgrad/models/classifiers/classifier.hpp>

namespace helixgrad {

/// Decision trees that vote: a random forest, or AdaBoost's stumps. The analysis library grows them.
class Trees final : public Classifier {
 public:
  /// "trees" is [count, 2]: each tree's number of nodes and the weight of its vote. "nodes" is [total, 3], tree after
  /// tree: feature, threshold, and the place within the tree of the left child, which the right one follows. Rows at
  /// or below the threshold go left. A leaf is -1, its class, 0.
  Trees(const ClassifierSettings& settings, const NamedTensors& tensors);

  /// The logarithm of each class's share of the votes.
  Tensor scores(Index count, FeatureSource features) const override;
  NamedTensors tensors() const override { return {{"nodes", nodes_}, {"trees", trees_}}; }

 private:
  Tensor nodes_, trees_;
  Index classes_;
};

}  // namespace helixgrad
