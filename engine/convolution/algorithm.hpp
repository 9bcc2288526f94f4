#pragma once

#include <helixgrad/engine/convolution/geometry.hpp>
#include <helixgrad/engine/matmul.hpp>

namespace helixgrad {

/// One way to compute a convolution and its gradients. Weights are [kernel height, kernel width, channels, filters];
/// y and dy are [batch, output height, output width, filters].
struct ConvolutionAlgorithm {
  Panels (*pack)(const Tensor& weight);
  void (*forward)(const Convolution&, const Panels& weight, const Real* bias, const Tensor& y);
  Tensor (*weight_gradient)(const Convolution&, const Tensor& dy);
  void (*input_gradient)(const Convolution&, const Tensor& weight, const Tensor& dy, const InputGradient& dx);
};

/// For any kernel, stride and padding.
extern const ConvolutionAlgorithm kDirectConvolution;

/// Winograd's where it applies and pays, else the direct one.
const ConvolutionAlgorithm& best_algorithm(const Convolution& convolution);

}  // namespace helixgrad
