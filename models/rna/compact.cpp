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
      pooling_(parameters_ / "attention", {.features = 2 * a.gru_units, .hidden = a.attention}),
      rows_at_once_(12 * std::clamp<Index>(128 / a.window, 1, 6)) {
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

  head_.add(Dense(parameters_ / "head0", {.inputs = 2 * width, .outputs = a.head}), relu, Dropout(dropout),
            Dense(parameters_ / "head1", {.inputs = a.head, .outputs = 2, .initializer = Initializer::normal(0.05F)}));
}

Variable Compact::steps_of(const Variable& x, Mode mode) const {
  const Shape& shape = x.shape();
  return to_steps_(transition_(block_.parts(reshape(x, {shape[0], 1, shape[1], shape[2]}), mode)), mode);
}

/// The head reads the centre step, and attention's summary of all.
Variable Compact::logits(const Variable& x, Mode mode) const {
  const Variable steps = steps_of(x, mode);
  return head_(concatenate({select(steps, 1, steps.shape()[1] / 2), pooling_(steps)}, 1), mode);
}

}  // namespace helixgrad::rna
