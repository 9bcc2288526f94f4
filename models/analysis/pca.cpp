#include <Eigen/Eigenvalues>

#include <helixgrad/engine/eigen.hpp>
#include <helixgrad/models/analysis/projection.hpp>

namespace helixgrad::analysis {

PrincipalComponents pca(const Tensor& x, Index components) {
  if (x.rows() < 2 || components > x.columns())
    fail("cannot find ", components, " principal components of shape ", x.shape());
  Eigen::MatrixXd centred = matrix(x).cast<double>();
  centred.rowwise() -= centred.colwise().mean().eval();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(centred.transpose().lazyProduct(centred));
  PrincipalComponents result{Tensor::empty({x.rows(), components}), {}};
  for (Index i = 0; i < components; ++i) {
    const Index place = x.columns() - 1 - i;  // eigenvalues rise
    const Eigen::VectorXd axis = solver.eigenvectors().col(place);
    matrix(result.scores).col(i) = (centred * axis * (axis.maxCoeff() >= -axis.minCoeff() ? 1 : -1)).cast<Real>();
    result.explained.push_back(solver.eigenvalues()[place] / std::max(solver.eigenvalues().sum(), 1e-300));
  }
  return result;
}

}  // namespace helixgrad::analysis
