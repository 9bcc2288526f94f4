#include <helixgrad/autograd/ops.hpp>
#include <helixgrad/layers/attention_pooling.hpp>
#include <helixgrad/layers/bottleneck.hpp>
#include <helixgrad/layers/cbam.hpp>
#include <helixgrad/layers/dense_block.hpp>
#include <helixgrad/layers/gru.hpp>
#include <helixgrad/layers/self_attention.hpp>
#include <helixgrad/layers/transition.hpp>
#include <helixgrad/models/rna/dscga.hpp>

namespace helixgrad::rna {
namespace {

constexpr Real kL2 = 1e-4F;

}  // namespace

Dscga::Dscga(const Architecture& a, ParameterSource source)
    : Network(std::move(source)), rows_at_once_(a.gru_layers > 0 && a.gru_units > 128 ? 60 : 6) {
  const Image image = add_trunk(a);
  add_head(a, add_sequence_layers(a, image));
}

Dscga::Image Dscga::add_trunk(const Architecture& a) {
  Image image{a.encoding.features(), a.window, 1};
  stages_.add([=](const Variable& x) {
    return reshape(transpose(x, 1, 2), {x.shape()[0], image.height, image.width, 1});
  });

  const Real dropout = a.dropout ? 0.2F : 0;
  for (Index block = 0; block < a.blocks; ++block) {
    if (block > 0) {
      const Index extra = a.round_up ? 1 : 0;
      if (a.trunk == Trunk::kDenseNet) {
        stages_.add(Transition(parameters_ / text("transition", block), {.channels = image.channels,
                                                                         .filters = a.transition,
                                                                         .round_up = a.round_up,
                                                                         .dropout = dropout,
                                                                         .l2 = kL2}));
      } else {
        stages_.add([round_up = a.round_up](const Variable& x) { return average_pool(x, {.round_up = round_up}); });
      }
      image = {(image.height + extra) / 2, (image.width + extra) / 2, a.transition};
      if (image.height * image.width == 0) fail(a.blocks, " blocks pool the input away unless pooling rounds up");
    }
    const Scope scope = parameters_ / text("block", block);
    if (a.trunk == Trunk::kDenseNet) {
      const auto norm = a.norm_in_layers ? std::optional(BatchNormOptions{}) : std::nullopt;
      const DenseBlock dense(scope, {.channels = image.channels,
                                     .layers = a.layers,
                                     .growth = a.growth,
                                     .norm = norm,
                                     .dropout = dropout,
                                     .l2 = kL2});
      image.channels = dense.channels();
      stages_.add(dense, BatchNorm(scope / "norm", image.channels));
    } else {
      for (Index layer = 0; layer < a.layers; ++layer, image.channels = a.transition) {
        stages_.add(Bottleneck(scope / text("unit", layer),
                               {.channels = image.channels, .narrow = a.growth, .filters = a.transition, .l2 = kL2}));
      }
    }
  }
  if (a.cbam) stages_.add(Cbam(parameters_ / "cbam", {.channels = image.channels, .form = a.cbam_form}));
  return image;
}

/// Reads the image's columns as steps, and returns the width of their summary.
Index Dscga::add_sequence_layers(const Architecture& a, Image image) {
  stages_.add([](const Variable& x) { return mean(x, 1); });
  if (a.gru_layers == 0) {
    const Index width = image.width * image.channels;
    stages_.add([=](const Variable& x) { return reshape(x, {x.shape()[0], width}); });
    return width;
  }
  const Index width = 2 * a.gru_units;
  for (Index layer = 0; layer < a.gru_layers; ++layer) {
    stages_.add(Gru(parameters_ / text("gru", layer), {.features = layer == 0 ? image.channels : width,
                                                       .units = a.gru_units,
                                                       .bidirectional = true,
                                                       .reset_after = a.reset_after}),
                Dropout(a.dropout ? 0.5F : 0));
  }
  const auto attend = [this](const auto& layer) {
    head_.add(layer);
    weigh_ = [layer](const Variable& steps) { return layer.weights(steps); };
  };
  if (a.summary == Summary::kAttentionPooling) {
    attend(AttentionPooling(parameters_ / "attention", {.features = width, .hidden = a.attention}));
  } else {
    attend(SelfAttention(parameters_ / "attention", {.features = width}));
    head_.add([](const Variable& x) { return mean(x, 1); });
  }
  return width;
}

void Dscga::add_head(const Architecture& a, Index inputs) {
  const Index second = divide_up(a.head, 6);  // 240, then 40
  const auto dense = [&](const char* name, Index from, Index to) {
    return Dense(parameters_ / name, {.inputs = from, .outputs = to, .bias = false, .l2 = kL2});
  };
  head_.add(dense("head0", inputs, a.head), sigmoid, Dropout(a.dropout ? 0.5F : 0));
  head_.add(dense("head1", a.head, second), sigmoid, Dropout(a.dropout ? 0.2F : 0));
  head_.add(dense("head2", second, 2));
}

}  // namespace helixgrad::rna
