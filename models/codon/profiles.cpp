#include <algorithm>

#include <Eigen/Cholesky>

#include <helixgrad/autograd/ops/product.hpp>
#include <helixgrad/engine/eigen.hpp>
#include <helixgrad/engine/matmul.hpp>
#include <helixgrad/models/codon/profiles.hpp>

namespace helixgrad::codon {

Profiles Profiles::fit(const Tensor& x, std::span<const Index> labels, std::span<const Index> rows, Index species) {
  const Index width = x.columns(), count = std::ssize(rows);
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(width, species);
  const Tensor sizes = Tensor::zeros({species}), means = Tensor::empty({species, width});
  for (const Index row : rows) {
    sums.col(labels[row]) += matrix(x).row(row).cast<double>();
    ++sizes[labels[row]];
  }
  matrix(means) = sums.transpose().cast<Real>().array().colwise() / array(sizes).max(1);

  constexpr Index kBand = 1024;
  const Tensor scatter = Tensor::zeros({width, width});
  for (Index top = 0; top < count; top += kBand) {
    const Tensor centred = Tensor::empty({std::min(kBand, count - top), width});
    for (Index i = 0; i < centred.rows(); ++i)
      matrix(centred).row(i) = matrix(x).row(rows[top + i]) - matrix(means).row(labels[rows[top + i]]);
    multiply_transposed(centred, centred, {rows_of(scatter), true});
  }
  // With few genes the covariance is singular, so it is drawn a little towards a sphere.
  Eigen::MatrixXd covariance =
      matrix(scatter).cast<double>() / static_cast<double>(std::max<Index>(count - species, 1));
  covariance.diagonal().array() +=
      1e-9 + covariance.diagonal().mean() * (0.01 + static_cast<double>(width) / static_cast<double>(count));
  Profiles profiles{Tensor::empty({width, width}), {}, sizes};
  matrix(profiles.whitening) = covariance.llt().matrixU().solve(Eigen::MatrixXd::Identity(width, width)).cast<Real>();
  profiles.means = profiles.points(means);
  return profiles;
}

Tensor Profiles::points(const Tensor& root_frequencies) const { return linear(root_frequencies, whitening).value(); }

/// A real contig differs a little from its genome's mean, so some distance must pass; but not so much that the
/// nearest other species would.
double Profiles::tolerance(Index label) const {
  double allowed = 3;
  for (Index other = 0; other < means.rows(); ++other) {
    if (other != label)
      allowed = std::min(allowed, 0.5 * (matrix(means).row(other) - matrix(means).row(label)).squaredNorm());
  }
  return allowed;
}

}  // namespace helixgrad::codon
