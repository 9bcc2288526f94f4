#include <algorithm>

#include <helixgrad/autograd/ops/pooling.hpp>
#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/threads.hpp>

namespace helixgrad {
namespace {

Index pooled_length(Index length, Index window, Index stride, bool round_up) {
  if (!round_up) return length < window ? 0 : (length - window) / stride + 1;
  return std::min(divide_up(std::max<Index>(length - window, 0), stride) + 1, divide_up(length, stride));
}

/// A maximum saves x and y, to find where each came from; an average saves nothing.
Variable pool(const char* op, Reduction kind, const Variable& x, const PoolOptions& options) {
  const Size2 window = options.window, stride = options.stride;
  const Shape& in = x.shape();
  if (in.rank() != 4 || std::min({window.height, window.width, stride.height, stride.width}) < 1) {
    fail(op, ": got shape ", in, ", expected [batch, height, width, channels] and a positive window and stride");
  }
  const Shape out{in[0], pooled_length(in[1], window.height, stride.height, options.round_up),
                  pooled_length(in[2], window.width, stride.width, options.round_up), in[3]};
  if (out[1] * out[2] == 0) fail(op, ": window ", Shape{window.height, window.width}, " does not fit in ", in);

  // Calls body(row, first value in x, first value in y) for each output row of one image.
  const auto for_output_rows = [=](Index image, const auto& body) {
    for (Index row = 0; row < out[1]; ++row) {
      const Index top = row * stride.height, height = std::min(window.height, in[1] - top);
      body(PoolRow{kind, out[2], in[3], in[2], height, window.width, stride.width},
           (image * in[1] + top) * in[2] * in[3], (image * out[1] + row) * out[2] * out[3]);
    }
  };
  const Index image_size = in.span(1, 4);
  const Tensor y = Tensor::empty(out);
  parallel_each(in[0], 2 * image_size, [&](Index image) {
    for_output_rows(image,
                    [&](const PoolRow& row, Index from, Index to) { kernels().pool(row, &x.value()[from], &y[to]); });
  });
  const bool saves = kind == Reduction::kMax;
  return record(op, y, {x},
                [=, x = saves ? x.value() : Tensor(), y = saves ? y : Tensor()](const Tensor& dy, Gradients& dx) {
                  const Destination term = dx.destination(0);
                  parallel_each(in[0], 3 * image_size, [&](Index image) {
                    if (!term.accumulate) std::fill_n(&term.tensor[image * image_size], image_size, Real{0});
                    for_output_rows(image, [&](const PoolRow& row, Index from, Index to) {
                      kernels().pool_gradient(row, saves ? &x[from] : nullptr, saves ? &y[to] : nullptr, &dy[to],
                                              &term.tensor[from]);
                    });
                  });
                });
}

}  // namespace

Variable average_pool(const Variable& x, const PoolOptions& options) {
  return pool("average_pool", Reduction::kSum, x, options);
}

Variable max_pool(const Variable& x, const PoolOptions& options) {
  return pool("max_pool", Reduction::kMax, x, options);
}

}  // namespace helixgrad
