#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/eigen.hpp>
#include <helixgrad/engine/threads.hpp>
#include <helixgrad/models/classifiers/scaler.hpp>

namespace helixgrad {

Scaler Scaler::fit(const Tensor& x, std::span<const Index> rows) {
  if (rows.empty()) fail("cannot standardise with no training rows");
  const auto values = [&](Index row) { return matrix(x).row(row).transpose().cast<double>().array().eval(); };
  const Eigen::ArrayXd origin = values(rows.front());
  Eigen::ArrayXd sum = 0 * origin, squares = sum;
  for (const Index row : rows) {
    const Eigen::ArrayXd distance = values(row) - origin;
    sum += distance;
    squares += distance.square();
  }
  const auto count = static_cast<double>(rows.size());
  const Eigen::ArrayXd variance = squares / count - (sum / count).square();
  Scaler scaler{Tensor::empty({x.columns()}), Tensor::empty({x.columns()})};
  array(scaler.mean) = (origin + sum / count).cast<Real>();
  array(scaler.scale) = (variance > 1e-12).select(variance.rsqrt(), 1).cast<Real>();
  return scaler;
}

Tensor Scaler::operator()(const Tensor& x, std::span<const Index> rows) const {
  const Index width = x.columns();
  Tensor y = Tensor::empty({std::ssize(rows), width});
  parallel_for(y.rows(), 3 * width, [&](Index begin, Index end) {
    kernels().gather({end - begin, width}, x.data(), &rows[begin], &y[begin * width]);
    kernels().column_affine({end - begin, width}, {mean.data(), scale.data(), nullptr, false}, &y[begin * width],
                            &y[begin * width]);
  });
  return y;
}

Tensor Scaler::operator()(const Tensor& x, Index begin, Index end) const {
  Tensor y = Tensor::empty({end - begin, x.columns()});
  kernels().column_affine({y.rows(), y.columns()}, {mean.data(), scale.data(), nullptr, false}, &x[begin * x.columns()],
                          y.data());
  return y;
}

}  // namespace helixgrad
