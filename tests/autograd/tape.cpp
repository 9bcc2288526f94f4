#include <helixgrad/autograd/gradient_check.hpp>
#include <helixgrad/autograd/ops.hpp>
#include <helixgrad/autograd/optimizer.hpp>
#include <helixgrad/autograd/schedule.hpp>
#include <helixgrad/engine/eigen.hpp>

#include "../support.hpp"

namespace helixgrad::test {
namespace {

/// A user's op, y = x³, whose gradient is `factor` times the right one.
Variable cube(const Variable& x, Real factor) {
  const Tensor y = Tensor::empty(x.shape());
  array(y) = array(x.value()).cube();
  return record("cube", y, {x}, [x = x.value(), factor](const Tensor& dy, Gradients& dx) {
    array(dx[0]) += factor * 3 * array(x).square() * array(dy);
  });
}

Variable zeros(const Shape& shape) { return Variable::trainable(Tensor::zeros(shape)); }

}  // namespace

TEST_CASE("the gradient checker accepts a right gradient, and rejects a negated one and one that is 1% off") {
  const Variable x = Variable::trainable(Tensor::normal({4, 9}, 1, Random(1)));
  const auto passes = [&](Real factor) { return check_gradients([&] { return cube(x, factor); }, {&x, 1}).passed; };
  CHECK(passes(1));
  for (const Real factor : {-1.0F, 1.01F, 0.99F, 0.0F, NAN}) CHECK_FALSE(passes(factor));
}

TEST_CASE("gradients add up over paths and over backward passes") {
  const Variable x = Variable::trainable(Tensor({2}, {1, 2})), other = zeros({2});
  const auto loss = [&] { return sum(cube(x, 1) + (x + other) + x * x); };
  loss().backward();
  CHECK(same_bytes(x.gradient(), Tensor({2}, {6, 17})));
  CHECK(same_bytes(other.gradient(), Tensor({2}, {1, 1})));
  loss().backward();
  CHECK(same_bytes(x.gradient(), Tensor({2}, {12, 34})));
}

TEST_CASE("tied maxima share their gradient") {
  const Variable x = Variable::trainable(Tensor({2, 2}, {3, 3, 1, 3}));
  (sum(max(x, 1)) + sum(max(x, 0))).backward();
  CHECK(same_bytes(x.gradient(), Tensor({2, 2}, {1.5, 1, 0, 1.5})));
}

TEST_CASE("NoGradient records nothing, and a used tape says so") {
  const Variable x = zeros({2});
  {
    const NoGradient no_gradient;
    CHECK_ERROR(sum(x).backward(), "not recorded");
  }
  const Variable loss = sum(sigmoid(x));
  loss.backward();
  CHECK_ERROR(loss.backward(), "used up");
}

TEST_CASE("a long tape is walked, and freed unused, without recursion") {
  for (const bool used : {true, false}) {
    const Variable x = zeros({});
    Variable y = x;
    for (int i = 0; i < 100000; ++i) y = y + x;
    if (used) y.backward();
    CHECK((used ? x.gradient().item() : y.value().item()) == (used ? 100001 : 0));
  }
}

TEST_CASE("a wrong shape names the op and both shapes") {
  const Variable a = zeros({2, 3}), b = zeros({4, 5});
  CHECK_ERROR(a + b, "add: shapes [2, 3] and [4, 5]");
  CHECK_ERROR(a * b, "multiply: shapes [2, 3] and [4, 5]");
  CHECK_ERROR(matmul(a, b), "matmul: cannot multiply shapes [2, 3] and [4, 5]");
  CHECK_ERROR(linear(a, b), "linear: cannot multiply shapes [2, 3] and [4, 5]");
  CHECK_ERROR(reshape(a, {4, 5}), "reshape: cannot see shape [2, 3] as [4, 5]");
  CHECK_ERROR(concatenate({a, b}, 0), "concatenate: shapes [2, 3] and [4, 5]");
  CHECK_ERROR(mean_squared_error(a, b), "mean_squared_error: the prediction has shape [2, 3], expected [4, 5]");
  CHECK_ERROR(radial_basis(a, b, a), "radial_basis: input [2, 3] does not fit centroids [4, 5]");
  CHECK_ERROR(attention(a, b, b), "attention: queries [2, 3] and keys [4, 5]");
  CHECK_ERROR(conv2d(zeros({1, 2, 3, 4}), zeros({3, 3, 5, 6})),
              "conv2d: input [1, 2, 3, 4] does not fit weight [3, 3, 5, 6]");
  CHECK_ERROR(gru(zeros({1, 2, 3}), std::vector{GruWeights{b, a, a, {}}}),
              "gru: input [1, 2, 3] does not fit weights [4, 5]");
  CHECK_ERROR(cross_entropy(a, std::vector<Index>{0}), "cross_entropy: logits has shape [2, 3], expected [1, 3]");
  CHECK_ERROR(cross_entropy(a, std::vector<Index>{0, 3}), "label 3");
  const auto wrong = [](const Tensor& /*dy*/, Gradients& dx) { dx.add(0, Tensor::zeros({7})); };
  CHECK_ERROR(record("mine", Tensor::scalar(0), {a}, wrong).backward(),
              "mine: a gradient has shape [7], expected [2, 3]");
}

TEST_CASE("SGD, Adam with L2, AdamW and clipping agree with PyTorch") {
  const std::map<std::string, OptimizerOptions> settings{
      {"sgd", {.method = Method::kSgd, .l2 = false}},
      {"adam-l2", {}},
      {"adamw", {.weight_decay = 0.1F, .l2 = false}},
      {"sgd-clipped", {.method = Method::kSgd, .clip_norm = 0.5F, .l2 = false}}};
  at_every_level([&] {
    for (const auto& setting : settings) {
      INFO(setting.first);
      const NamedTensors stored = cloned(reference(setting.first));
      Parameters parameters(tensors_under(stored, "weights."));
      const Variable a = (parameters / "layer").parameter("a", {3, 7}, {}, 0.05F),
                     b = (parameters / "layer").parameter("b", {1, 5}, {}, 0.05F);
      Optimizer optimizer(parameters, setting.second);
      for (int step = 0; step < 5; ++step) {
        (sum(a * a * a * a) + sum(b * b * b * b)).backward();
        optimizer.step(0.01F);
      }
      for (const auto& [name, tensor] : parameters.tensors())
        CHECK(difference(tensor, find_tensor(stored, "trained." + name)) < 2e-6);
    }
  });
}

TEST_CASE("schedules pass through their stated points") {
  const Schedule cycle{Schedule::Kind::kOneCycle, 1, 0.25}, cosine{Schedule::Kind::kCosine, 2};
  CHECK(cycle(0) == doctest::Approx(0.04));
  CHECK(cycle(0.25) == doctest::Approx(1));
  CHECK(cycle(0.625) == doctest::Approx(0.5));
  CHECK(cosine(0.5) == doctest::Approx(1));
  CHECK(cosine(1) == doctest::Approx(0));
  CHECK(Schedule{.peak = 3}(0.7) == 3);
}

}  // namespace helixgrad::test
