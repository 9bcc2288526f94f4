#include <helixgrad/autograd/ops/gate.hpp>
#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/threads.hpp>

namespace helixgrad {

/// y = x² c p. Saves all three: dx = 2 dy x c p, dc = Σ over pixels of dy x² p, dp = Σ over channels of dy x² c.
Variable gate_twice(const Variable& x, const Variable& by_channel, const Variable& by_pixel) {
  const Shape& shape = x.shape();
  if (shape.rank() != 4) fail("gate_twice: got shape ", shape, ", expected [batch, height, width, channels]");
  expect_shape("gate_twice", "the channel gate", by_channel.shape(), {shape[0], 1, 1, shape[3]});
  expect_shape("gate_twice", "the pixel gate", by_pixel.shape(), shape.with(3, 1));
  const Extent image{shape[1] * shape[2], shape[3]};
  const Index size = image.rows * image.columns, cost = image.rows * (2 * image.columns + 16);
  const auto values = [image, size](const Tensor& all, const Tensor& channels, const Tensor& pixels, Index i) {
    return GatedImage{&all[i * size], &channels[i * image.columns], &pixels[i * image.rows]};
  };
  const Tensor y = Tensor::empty(shape);
  parallel_each(shape[0], cost, [&](Index i) {
    kernels().gate(image, values(x.value(), by_channel.value(), by_pixel.value(), i), &y[i * size]);
  });
  return record("gate_twice", y, {x, by_channel, by_pixel},
                [=, x = x.value(), c = by_channel.value(), p = by_pixel.value()](const Tensor& dy, Gradients& dx) {
                  Tensor term = dy.recycled(), dc = Tensor::zeros(c.shape()), dp = Tensor::empty(p.shape());
                  parallel_each(x.shape()[0], 2 * cost, [&](Index i) {
                    kernels().gate_gradient(image, values(x, c, p, i), &dy[i * size], values(term, dc, dp, i));
                  });
                  dx.add(0, std::move(term));
                  dx.add(1, std::move(dc));
                  dx.add(2, std::move(dp));
                });
}

}  // namespace helixgrad
