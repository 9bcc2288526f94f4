#pragma once

#include <helixgrad/layers/sequential.hpp>
#include <helixgrad/models/rna/architecture.hpp>

namespace helixgrad::rna {

/// im5C-DSCGA (Jia, Qin and Lei 2023) and its variants: a convolutional trunk, CBAM, bidirectional GRUs, attention
/// and a small head.
class Dscga final : public Network {
 public:
  Dscga(const Architecture& architecture, ParameterSource source);

  Variable logits(const Variable& x, Mode mode) const override { return head_(stages_(x, mode), mode); }
  Tensor attention(const Variable& x) const override { return weigh_ ? weigh_(stages_(x, {})).value() : Tensor(); }
  Index rows_at_once() const override { return rows_at_once_; }

 private:
  /// One image's size as it goes through the trunk.
  struct Image {
    Index height, width, channels;
  };
  Image add_trunk(const Architecture& a);
  Index add_sequence_layers(const Architecture& a, Image image);
  void add_head(const Architecture& a, Index inputs);

  Sequential stages_;  // up to the steps that attention reads
  Sequential head_;
  std::function<Variable(const Variable&)> weigh_;
  Index rows_at_once_;
};

}  // namespace helixgrad::rna
