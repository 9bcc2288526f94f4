#pragma once

#include <memory>
#include <string>
#include <vector>

#include <helixgrad/layers/cbam.hpp>
#include <helixgrad/models/rna/encoding.hpp>
#include <helixgrad/models/training/network.hpp>

namespace helixgrad::rna {

enum class Trunk {
  kDenseNet,  ///< the encoding is a one-channel image
  kResNet,
  kCompact,  ///< one dimension, with the features as channels
};

enum class Summary { kAttentionPooling, kSelfAttention };

/// Everything that shapes an RNA network. The defaults are the published im5C-DSCGA.
struct Architecture {
  std::string name = "dscga";
  Index window = 41;
  Encoding encoding{};

  Trunk trunk = Trunk::kDenseNet;
  Index blocks = 2, layers = 4;  ///< layers per block
  Index growth = 32;             ///< filters per dense layer, or a bottleneck's narrow width
  Index transition = 224;        ///< channels between blocks
  bool norm_in_layers = false;
  bool round_up = false;  ///< pooling keeps an odd last row and column
  bool cbam = true;
  CbamForm cbam_form = CbamForm::kParallel;

  Index gru_layers = 2, gru_units = 500;  ///< with no layers there is no attention either: the head reads every step
  bool reset_after = true;
  Summary summary = Summary::kAttentionPooling;
  Index attention = 500;  ///< the width of attention pooling

  Index head = 240;     ///< the first hidden layer's width
  bool dropout = true;  ///< false switches every dropout layer off
};

const std::vector<Architecture>& known_architectures();
Architecture architecture_named(const std::string& name);

/// A network from encode()'s [batch, window, features] to two logits: unmodified, modified.
std::unique_ptr<Network> build_network(const Architecture& architecture, ParameterSource source);

}  // namespace helixgrad::rna
