#pragma once

#include <optional>

#include <helixgrad/layers/attention_pooling.hpp>
#include <helixgrad/layers/dense_block.hpp>
#include <helixgrad/layers/self_attention.hpp>
#include <helixgrad/layers/sequential.hpp>
#include <helixgrad/models/rna/architecture.hpp>

namespace helixgrad::rna {

/// im5C-DSCGA's stages in one dimension, with the encoding's features as channels. It reaches the paper's accuracy
/// with under a hundredth of the arithmetic.
class Compact final : public Network {
 public:
  Compact(const Architecture& architecture, ParameterSource source);

  Variable logits(const Variable& x, Mode mode) const override;
  Index rows_at_once() const override { return rows_at_once_; }

 private:
  Variable summarize(const Variable& steps) const;

  DenseBlock block_;
  Conv2D transition_;
  Sequential to_steps_, head_;
  std::optional<SelfAttention> self_attention_;
  std::optional<AttentionPooling> pooling_;
  Index rows_at_once_;
};

}  // namespace helixgrad::rna
