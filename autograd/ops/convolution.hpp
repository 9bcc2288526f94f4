#pragma once

#include <optional>
#include <span>

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

struct Size2 {
  Index height, width;
  bool operator==(const Size2&) const = default;
};

struct ConvolutionOptions {
  Size2 stride{1, 1};
  /// Zeros on each side. The default is "same": output = ceil(input / stride), with any odd zero at the far side.
  std::optional<Size2> padding{};
  bool relu_input = false;  ///< convolve relu(x), without storing it
};

/// Convolves images [batch, height, width, channels] with weight [kernel height, kernel width, channels, filters],
/// and adds bias [filters] if it is defined. A sequence is an image of height 1.
/// The input is `parts` joined along the channels: a dense block's layers need never store their joined inputs.
Variable conv2d(std::span<const Variable> parts, const Variable& weight, const Variable& bias = {},
                const ConvolutionOptions& options = {});

inline Variable conv2d(const Variable& x, const Variable& weight, const Variable& bias = {},
                       const ConvolutionOptions& options = {}) {
  return conv2d({&x, 1}, weight, bias, options);
}

}  // namespace helixgrad
