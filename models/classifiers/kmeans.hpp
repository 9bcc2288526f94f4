#pragma once

#include <span>

#include <helixgrad/engine/tensor.hpp>

namespace helixgrad {

/// `count` centres for the rows of x, by k-means++ and Lloyd's iterations: [count, features]. If `labels` are given,
/// the seeds are drawn from each class in turn, so that a rare class gets its share.
Tensor kmeans(const Tensor& x, Index count, Random random, std::span<const Index> labels = {});

}  // namespace helixgrad
