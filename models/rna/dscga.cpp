#include <helixgrad/autograd/ops.hpp>
#include <helixgrad/layers/attention_pooling.hpp>
#include <helixgrad/layers/bottleneck.hpp>
#include <helixgrad/layers/cbam.hpp>
#include <helixgrad/layers/dense_block.hpp>
#include <helixgrad/layers/gru.hpp>
#include <helixgrad/layers/self_attention.hpp>
#include <helixgrad/layers/sequential.hpp>
#include <helixgrad/layers/transition.hpp>
#include <helixgrad/models/rna/networks.hpp>

namespace helixgrad::rna {
namespace {

constexpr Real kL2 = 1e-4F;

/// How far attention strays: the mean over the rows of Σ_t weights[t] d_t², where d_t is the distance from the middle
/// of step t to the window's centre, in half windows. `weights` is [batch, steps].
Variable spread_of(const Variable& weights) {
  const Index steps = weights.shape()[1];
  Tensor squares = Tensor::empty({steps, 1});
  for (Index step = 0; step < steps; ++step) {
    const Real distance = static_cast<Real>(2 * step + 1 - steps) / static_cast<Real>(steps);
    squares[step] = distance * distance;
  }
  return mean(matmul(weights, Variable(squares)));
}

/// im5C-DSCGA (Jia, Qin and Lei 2023) and its variants: a convolutional trunk, CBAM, bidirectional GRUs, attention
/// and a small head.
class Dscga final : public Network {
 public:
  Dscga(const Architecture& architecture, ParameterSource source);

  Variable logits(const Variable& x, Mode mode) const override { return head_(summary_(stages_(x, mode), mode), mode); }
  Variable loss(const Variable& x, std::span<const Index> labels, std::span<const Real> class_weights,
                Mode mode) const override;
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

  Sequential stages_;   // up to the steps that attention reads
  Sequential summary_;  // from those steps to one row
  Sequential head_;
  std::function<Variable(const Variable&)> weigh_;
  bool guided_ = false;
  Index gru_layers_, rows_at_once_;
};

Dscga::Dscga(const Architecture& a, ParameterSource source)
    : Network(std::move(source)),
      gru_layers_(a.number("gru_layers", 0, 32)),
      rows_at_once_(gru_layers_ > 0 && a.number("gru_units") > 128 ? 60 : 6) {
  const Image image = add_trunk(a);
  add_head(a, add_sequence_layers(a, image));
}

/// What marks a site lies at the window's centre, but a GRU with attention treats all steps alike. Left alone, it takes
/// many epochs to find the centre, and until then it knows little but G+C content. Guided attention pays in training
/// for its spread, and so finds the centre in an epoch or two. Validation scores the predictions alone.
Variable Dscga::loss(const Variable& x, std::span<const Index> labels, std::span<const Real> class_weights,
                     Mode mode) const {
  if (!guided_ || !mode.training()) return Network::loss(x, labels, class_weights, mode);
  const Variable steps = stages_(x, mode), weights = weigh_(steps);
  const Variable outputs = head_(AttentionPooling::weighted_sum(steps, weights), mode);
  return cross_entropy(outputs, labels, class_weights) + spread_of(weights);
}

Dscga::Image Dscga::add_trunk(const Architecture& a) {
  Image image{a.encoding.features(), a.window, 1};
  stages_.add([=](const Variable& x) {
    return reshape(transpose(x, 1, 2), {x.shape()[0], image.height, image.width, 1});
  });

  const Index blocks = a.number("blocks", 1, 32), layers = a.number("layers", 1, 32);
  const bool densenet = a.word("trunk", {"densenet", "resnet"}) == "densenet", round_up = a.flag("round_up");
  const Real dropout = a.flag("dropout") ? 0.2F : 0;
  for (Index block = 0; block < blocks; ++block) {
    if (block > 0) {
      const Index extra = round_up ? 1 : 0;
      if (densenet) {
        stages_.add(Transition(parameters_ / text("transition", block), {.channels = image.channels,
                                                                         .filters = a.number("transition"),
                                                                         .round_up = round_up,
                                                                         .dropout = dropout,
                                                                         .l2 = kL2}));
      } else {
        stages_.add([round_up](const Variable& x) { return average_pool(x, {.round_up = round_up}); });
      }
      image = {(image.height + extra) / 2, (image.width + extra) / 2, a.number("transition")};
      if (image.height * image.width == 0) fail(blocks, " blocks pool the input away unless pooling rounds up");
    }
    const Scope scope = parameters_ / text("block", block);
    if (densenet) {
      const auto norm = a.flag("norm_in_layers") ? std::optional(BatchNormOptions{}) : std::nullopt;
      const DenseBlock dense(scope, {.channels = image.channels,
                                     .layers = layers,
                                     .growth = a.number("growth"),
                                     .norm = norm,
                                     .dropout = dropout,
                                     .l2 = kL2});
      image.channels = dense.channels();
      stages_.add(dense, BatchNorm(scope / "norm", image.channels));
    } else {
      for (Index layer = 0; layer < layers; ++layer) {
        stages_.add(Bottleneck(
            scope / text("unit", layer),
            {.channels = image.channels, .narrow = a.number("growth"), .filters = a.number("transition"), .l2 = kL2}));
        image.channels = a.number("transition");
      }
    }
  }
  if (a.flag("cbam")) stages_.add(Cbam(parameters_ / "cbam", {.channels = image.channels, .form = cbam_form_of(a)}));
  return image;
}

/// Reads the image's columns as steps, and returns the width of their summary.
Index Dscga::add_sequence_layers(const Architecture& a, Image image) {
  stages_.add([](const Variable& x) { return mean(x, 1); });
  if (gru_layers_ == 0) {
    const Index width = image.width * image.channels;
    stages_.add([=](const Variable& x) { return reshape(x, {x.shape()[0], width}); });
    return width;
  }
  const Index width = 2 * a.number("gru_units");
  for (Index layer = 0; layer < gru_layers_; ++layer) {
    stages_.add(Gru(parameters_ / text("gru", layer), {.features = layer == 0 ? image.channels : width,
                                                       .units = a.number("gru_units"),
                                                       .bidirectional = true,
                                                       .reset_after = a.flag("reset_after")}),
                Dropout(a.flag("dropout") ? 0.5F : 0));
  }
  const auto attend = [this](const auto& layer) {
    summary_.add(layer);
    weigh_ = [layer](const Variable& steps) { return layer.weights(steps); };
  };
  const std::string& summary = a.word("summary", {"attention-pooling", "guided-attention", "self-attention", "mean"});
  guided_ = summary == "guided-attention";
  if (summary == "attention-pooling" || guided_) {
    attend(AttentionPooling(parameters_ / "attention", {.features = width, .hidden = a.number("attention")}));
    return width;
  }
  if (summary == "self-attention") attend(SelfAttention(parameters_ / "attention", {.features = width}));
  summary_.add([](const Variable& x) { return mean(x, 1); });
  return width;
}

void Dscga::add_head(const Architecture& a, Index inputs) {
  const Index second = divide_up(a.number("head"), 6);  // 240, then 40
  const auto dense = [&](const char* name, Index from, Index to) {
    return Dense(parameters_ / name, {.inputs = from, .outputs = to, .bias = false, .l2 = kL2});
  };
  head_.add(dense("head0", inputs, a.number("head")), sigmoid, Dropout(a.flag("dropout") ? 0.5F : 0));
  head_.add(dense("head1", a.number("head"), second), sigmoid, Dropout(a.flag("dropout") ? 0.2F : 0));
  head_.add(dense("head2", second, a.classes));
}

}  // namespace

/// The defaults are the published network.
NetworkKind dscga() {
  return {.settings = {{"trunk", "densenet"},
                       {"blocks", 2},
                       {"layers", 4},        // in each block
                       {"growth", 32},       // filters per dense layer, or a bottleneck's narrow width
                       {"transition", 224},  // channels between blocks
                       {"norm_in_layers", false},
                       {"round_up", false},  // pooling keeps an odd last row and column
                       {"cbam", true},
                       {"cbam_form", "parallel"},
                       {"gru_layers", 2},  // with none there is no attention either: the head reads every step
                       {"gru_units", 500},
                       {"reset_after", true},
                       {"summary", "attention-pooling"},
                       {"attention", 500},
                       {"head", 240},
                       {"dropout", true}},
          .build = make_network<Dscga>,
          .training = [](const Architecture& a, Index rows) {
            return one_cycle(rows, 12, a.number("transition") > 128 ? 1e-3 : 3e-3, 0.01F);
          }};
}

}  // namespace helixgrad::rna
