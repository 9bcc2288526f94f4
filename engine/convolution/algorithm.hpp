#pragma once

#include <algorithm>

#include <helixgrad/engine/convolution/geometry.hpp>
#include <helixgrad/engine/matmul.hpp>

namespace helixgrad {

/// One way to compute a convolution and its gradients. Weights are [kernel height, kernel width, channels, filters];
/// y and dy are [batch, output height, output width, filters].
struct ConvolutionAlgorithm {
  Panels (*pack)(const Convolution&, const Tensor& weight);
  void (*forward)(const Convolution&, const Panels& weight, const Real* bias, const Tensor& y);
  Tensor (*weight_gradient)(const Convolution&, const Tensor& dy);
  void (*input_gradient)(const Convolution&, const Tensor& weight, const Tensor& dy, const InputGradient& dx);
};

extern const ConvolutionAlgorithm kDirectConvolution;    ///< for any kernel, stride and padding
extern const ConvolutionAlgorithm kWinogradConvolution;  ///< for 3×3 kernels with stride 1
extern const ConvolutionAlgorithm kNarrowConvolution;    ///< for a few filters

/// How many neighbouring outputs the narrow algorithm would compute together; 1 if that would not pay.
Index narrow_group(const Convolution& c);

/// Winograd's transforms pay once both sides have about a vector of channels and the tiles are mostly full.
/// The batch has no say, so that a row's result does not depend on it.
inline const ConvolutionAlgorithm& best_algorithm(const Convolution& c) {
  const auto tiles = [](ConvolutionAxis axis) { return axis.kernel == 3 && axis.stride == 1 && axis.output >= 3; };
  if (tiles(c.down) && tiles(c.across) && (std::min(c.channels, c.filters) >= 12 || c.channels >= 48))
    return kWinogradConvolution;
  return narrow_group(c) > 1 ? kNarrowConvolution : kDirectConvolution;
}

}  // namespace helixgrad
