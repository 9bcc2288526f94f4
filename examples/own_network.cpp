// Trains a small network to tell whether a point lies inside a circle.
#include <iostream>

#include <helixgrad/autograd/optimizer.hpp>
#include <helixgrad/engine/reduce.hpp>
#include <helixgrad/layers/layers.hpp>

using namespace helixgrad;

static std::vector<Index> inside_circle(const Tensor& points) {
  std::vector<Index> labels(points.rows());
  for (Index row = 0; row < points.rows(); ++row)
    labels[row] = std::hypot(points[2 * row], points[2 * row + 1]) < 0.8 ? 1 : 0;
  return labels;
}

int main() {
  const Tensor points = Tensor::uniform({512, 2}, 1, Random(3));
  const std::vector<Index> labels = inside_circle(points);

  Parameters parameters(Random(1));
  const Sequential network = Sequential::of(Dense(parameters / "hidden", {.inputs = 2, .outputs = 32}), relu,
                                            Dropout(0.05F), Dense(parameters / "output", {.inputs = 32, .outputs = 2}));
  Optimizer adam(parameters);
  Random noise(2);
  for (int step = 0; step < 500; ++step) {
    cross_entropy(network(points, Mode(noise)), labels).backward();
    adam.step(0.02F);
  }

  const NoGradient no_gradient;
  const Tensor fresh = Tensor::uniform({1000, 2}, 1, Random(4));
  const auto calls = argmax_rows(network(fresh, Mode()).value());
  const std::vector<Index> truth = inside_circle(fresh);
  int right = 0;
  for (std::size_t row = 0; row < truth.size(); ++row) right += calls[row] == truth[row] ? 1 : 0;
  std::cout << right << " of 1000 new points are right\n";
  return right > 950 ? 0 : 1;
}
