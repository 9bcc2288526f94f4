#pragma once

#include <span>

#include <helixgrad/engine/tensor.hpp>

namespace helixgrad::codon {

/// What each species' training genes look like, for noticing a pool of genes that is like none of them. Genes are
/// points in a space (root frequencies, whitened) where those of one species scatter with variance 1 along each axis.
struct Profiles {
  static Profiles fit(const Tensor& root_frequencies, std::span<const Index> labels, std::span<const Index> rows,
                      Index species);

  /// [genes, 64].
  Tensor points(const Tensor& root_frequencies) const;

  /// The squared distance from a species' mean at which a pool stops being that species.
  double tolerance(Index label) const;

  Tensor whitening;  ///< [64, 64]
  Tensor means;      ///< [species, 64]
  Tensor sizes;      ///< [species]: training genes

  /// [species]: the model's mean probability over genes of all species. For a calibrated model this is each species'
  /// share of the genes; using the model's own figure keeps any bias from adding up over a pool.
  Tensor priors{};
};

}  // namespace helixgrad::codon
