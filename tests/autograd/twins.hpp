// Each fused op again, in a few lines of simple ops. The tape derives their gradients, so they check the hand-written
// ones, and they are the shortest statement of what each op computes.
#pragma once

#include <cmath>
#include <vector>

#include <helixgrad/autograd/ops.hpp>

namespace helixgrad::twin {

inline Variable zeros(const Shape& shape) { return Tensor::zeros(shape); }

/// A sum over the kernel's taps of a shifted image times that tap's matrix.
inline Variable conv2d(Variable x, const Variable& weight, const Variable& bias, Size2 stride, Size2 padding) {
  const auto pad = [](const Variable& image, int axis, Index count) {
    const Variable border = zeros(image.shape().with(axis, count));
    return concatenate({border, image, border}, axis);
  };
  const auto under_tap = [&](const Variable& image, int axis, Index tap, Index step) {
    std::vector<Index> positions;
    for (Index i = 0; i + weight.shape()[axis - 1] <= image.shape()[axis]; i += step) positions.push_back(i + tap);
    return transpose(gather(transpose(image, 0, axis), positions), 0, axis);
  };
  x = pad(pad(x, 1, padding.height), 2, padding.width);
  Variable y = bias;
  for (Index u = 0; u < weight.shape()[0]; ++u) {
    for (Index v = 0; v < weight.shape()[1]; ++v) {
      y = y +
          linear(under_tap(under_tap(x, 1, u, stride.height), 2, v, stride.width), select(select(weight, 0, u), 0, v));
    }
  }
  return y;
}

/// For x [rows, channels], in training.
inline Variable batch_norm(const Variable& x, const Variable& scale, const Variable& shift, Real epsilon) {
  const Variable centred = x - mean(x, 0);
  return centred / sqrt(mean(centred * centred, 0) + epsilon) * scale + shift;
}

inline Variable layer_norm(const Variable& x, const Variable& scale, const Variable& shift, Real epsilon) {
  const auto row_mean = [](const Variable& rows) { return reshape(mean(rows, -1), rows.shape().with(-1, 1)); };
  const Variable centred = x - row_mean(x);
  return centred / sqrt(row_mean(centred * centred) + epsilon) * scale + shift;
}

inline Variable gru(const Variable& x, const GruWeights& w, bool backwards) {
  const Index batch = x.shape()[0], steps = x.shape()[1], units = w.recurrent.shape()[0];
  const auto part = [&](const Variable& all, Index gate) { return slice(all, 1, gate * units, (gate + 1) * units); };
  Variable h = zeros({batch, units});
  std::vector<Variable> states(steps);
  for (Index turn = 0; turn < steps; ++turn) {
    const Index t = backwards ? steps - 1 - turn : turn;
    const Variable g = linear(select(x, 1, t), w.input, w.bias), a = linear(h, w.recurrent, w.recurrent_bias);
    const Variable r = sigmoid(part(g, 0) + part(a, 0)), z = sigmoid(part(g, 1) + part(a, 1));
    const Variable n =
        tanh(part(g, 2) + (w.recurrent_bias.defined() ? r * part(a, 2) : linear(r * h, part(w.recurrent, 2))));
    h = (1 - z) * n + z * h;
    states[t] = reshape(h, {batch, 1, units});
  }
  return concatenate(states, 1);
}

inline Variable attention(const Variable& q, const Variable& k, const Variable& v) {
  return matmul(softmax(matmul(q, transpose(k, 1, 2)) / std::sqrt(static_cast<Real>(q.shape()[2]))), v);
}

inline Variable radial_basis(const Variable& x, const Variable& centroids, const Variable& gamma) {
  const Variable difference = reshape(x, {x.shape()[0], 1, x.shape()[1]}) - centroids;
  return exp(sum(gamma * difference * difference, 2) * -0.5F);
}

}  // namespace helixgrad::twin
