#pragma once

#include <helixgrad/autograd/ops/convolution.hpp>
#include <helixgrad/autograd/parameters.hpp>

namespace helixgrad {

/// Convolution of images [batch, height, width, channels]. For sequences, use height 1 and a kernel of {1, taps}.
class Conv2D {
 public:
  struct Options {
    Index channels, filters;
    Size2 kernel{3, 3};
    Size2 stride{1, 1};
    std::optional<Size2> padding{};  ///< "same" by default
    bool bias = true;
    bool relu_input = false;
    Real l2 = 0;
  };

  Conv2D(const Scope& scope, const Options& o)
      : weight_(scope.parameter("weight", {o.kernel.height, o.kernel.width, o.channels, o.filters},
                                Initializer::he_normal(o.kernel.height * o.kernel.width * o.channels), o.l2)),
        bias_(o.bias ? scope.parameter("bias", {o.filters}, Initializer::constant(0)) : Variable()),
        options_{o.stride, o.padding, o.relu_input} {}

  Variable operator()(const Variable& x) const { return conv2d(x, weight_, bias_, options_); }

  /// Of the parts joined along their channels.
  Variable operator()(std::span<const Variable> parts) const { return conv2d(parts, weight_, bias_, options_); }

 private:
  Variable weight_, bias_;
  ConvolutionOptions options_;
};

}  // namespace helixgrad
