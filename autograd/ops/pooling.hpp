#pragma once

#include <helixgrad/autograd/ops/convolution.hpp>

namespace helixgrad {

struct PoolOptions {
  Size2 window{2, 2};
  Size2 stride = window;
  bool round_up = false;  ///< keep windows that hang over the edge, and pool the pixels that they do cover
};

/// Pool images [batch, height, width, channels].
Variable average_pool(const Variable& x, const PoolOptions& options = {});
Variable max_pool(const Variable& x, const PoolOptions& options = {});

}  // namespace helixgrad
