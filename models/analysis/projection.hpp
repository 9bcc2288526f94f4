// Two-dimensional views of a feature matrix.
#pragma once

#include <vector>

#include <helixgrad/engine/tensor.hpp>

namespace helixgrad::analysis {

struct PrincipalComponents {
  Tensor scores;                  ///< [rows, components]
  std::vector<double> explained;  ///< each component's share of the variance
};

/// Each axis points so that its largest loading is positive, as in scikit-learn.
PrincipalComponents pca(const Tensor& x, Index components);

/// UMAP (McInnes, Healy and Melville 2018) with 15 neighbours and a minimum distance of 0.1: [rows, 2]. The
/// neighbours are exact, so the time grows with the square of the rows.
Tensor umap(const Tensor& x, Random random);

}  // namespace helixgrad::analysis
