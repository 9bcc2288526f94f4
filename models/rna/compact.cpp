#include <helixgrad/autograd/ops.hpp>
#include <helixgrad/layers/cbam.hpp>
#include <helixgrad/layers/gru.hpp>
#include <helixgrad/models/rna/compact.hpp>

namespace helixgrad::rna {
namespace {

constexpr BatchNormOptions kNormThenRelu{.epsilon = 1e-5F, .keep = 0.9F, .relu = true};

}  // namespace

Compact::Compact(const Architecture& a, ParameterSource source)
    : Network(std::move(source)),
      block_(parameters_ / "block", {.channels = a.encoding.features(),
                                     .layers = a.layers,
                                     .growth = a.growth,
                                     .kernel = {1, 3},
                                     .first_kernel = {1, 5},
                                     .norm = kNormThenRelu,
                                     .dropout = a.dropout ? 0.05F : 0}),
      transition_(parameters_ / "transition.conv",
                  {.channels = block_.channels(), .filters = a.transition, .kernel = {1, 1}, .bias = false}),
      rows_at_once_(std::clamp<Index>(500 / a.window, 6, 30)) {
  if (a.blocks != 1 || a.gru_layers != 1) fail("the compact network has one dense block and one GRU layer");
  const Real dropout = a.dropout ? 0.1F : 0;
  const Index width = 2 * a.gru_units;

  to_steps_.add(BatchNorm(parameters_ / "transition.norm", a.transition, kNormThenRelu));
  if (a.cbam) to_steps_.add(Cbam(parameters_ / "cbam", {.channels = a.transition, .form = a.cbam_form}));
  // Convolutions cannot tell where they are, and the site is always at the centre.
  const Variable position =
      (parameters_ / "position").parameter("table", {a.window, a.transition}, Initializer::constant(0));
  to_steps_.add([position](const Variable& x) { return reshape(x, x.shape().without(1)) + position; },
                Gru(parameters_ / "gru", {.features = a.transition, .units = a.gru_units, .bidirectional = true}),
                Dropout(dropout));

  if (a.summary == Summary::kSelfAttention) {
    self_attention_.emplace(parameters_ / "attention", SelfAttention::Options{.features = width});
  } else {
    pooling_.emplace(parameters_ / "attention", AttentionPooling::Options{.features = width, .hidden = a.attention});
  }
  head_.add(Dense(parameters_ / "head0", {.inputs = 2 * width, .outputs = a.head}), relu, Dropout(dropout),
            Dense(parameters_ / "head1", {.inputs = a.head, .outputs = 2, .initializer = Initializer::normal(0.05F)}));
}

/// [batch, steps, width] to [batch, 2 width]: the centre step, and a summary of all.
Variable Compact::summarize(const Variable& steps) const {
  const Index centre = steps.shape()[1] / 2;
  if (pooling_) return concatenate({select(steps, 1, centre), (*pooling_)(steps)}, 1);
  // These are the centre and the mean of steps + attention(steps), with only those two rows projected.
  const Variable mixed = self_attention_->mix(steps);
  return concatenate({select(steps, 1, centre) + self_attention_->project(select(mixed, 1, centre)),
                      mean(steps, 1) + self_attention_->project(mean(mixed, 1))},
                     1);
}

Variable Compact::logits(const Variable& x, Mode mode) const {
  const Shape& shape = x.shape();
  const Variable image = reshape(x, {shape[0], 1, shape[1], shape[2]});
  return head_(summarize(to_steps_(transition_(block_.parts(image, mode)), mode)), mode);
}

}  // namespace helixgrad::rna
