// Writes an op with its own gradient, and checks it against finite differences.
#include <iostream>

#include <helixgrad/autograd/gradient_check.hpp>
#include <helixgrad/engine/eigen.hpp>

using namespace helixgrad;

/// y = log(1 + exp(x)). Saves x, since dy/dx = 1 / (1 + exp(-x)).
static Variable softplus(const Variable& x) {
  const Tensor y = Tensor::empty(x.shape());
  array(y) = array(x.value()).exp().log1p();
  return record("softplus", y, {x}, [x = x.value()](const Tensor& dy, Gradients& dx) {
    array(dx[0]) += array(dy) / (1 + (-array(x)).exp());
  });
}

int main() {
  const Variable x = Variable::trainable(Tensor::normal({4, 5}, 1, Random(1)));
  const GradientCheck check = check_gradients([&] { return softplus(x); }, {&x, 1});
  std::cout << (check.passed ? "the gradient is right" : check.detail) << '\n';
  return check.passed ? 0 : 1;
}
