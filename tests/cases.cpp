#include "cases.hpp"

#include <helixgrad/layers/layers.hpp>

#include "support.hpp"

namespace helixgrad::test {
namespace {

using S = const Scope&;

Case op(const char* name, const Function& function) {
  return {name, [function](S) { return function; }};
}

Function run(Sequential layers, bool training = true) {
  return [layers = std::move(layers), training](Inputs x) {
    Random noise(1);
    return layers(x[0], training ? Mode(noise) : Mode());
  };
}

template <class Layer, class... Options>
Case layer_of(const std::string& name, bool training, Options... options) {
  return {name, [=](S scope) { return run(Sequential::of(Layer(scope, options...)), training); }};
}

template <class Layer>
Case layer(const std::string& name, const typename Layer::Options& options, bool training = true) {
  return layer_of<Layer>(name, training, options);
}

std::vector<Case> op_cases() {
  static const std::vector<Index> labels{2, 0, 1, 2, 2};
  static const std::vector<Real> class_weights{1, 2, 0.5};
  return {
      op("add", [](Inputs x) { return x[0] + x[1]; }),
      op("subtract", [](Inputs x) { return x[0] - x[1]; }),
      op("multiply", [](Inputs x) { return x[0] * x[1]; }),
      op("divide", [](Inputs x) { return x[0] / (x[1] * x[1] + 1); }),
      op("scalars", [](Inputs x) { return -(2 - x[0]) * 3 + 1 / (x[0] * x[0] + 2) - x[0] / 4; }),
      op("relu", [](Inputs x) { return relu(x[0]); }),
      op("sigmoid", [](Inputs x) { return sigmoid(x[0]); }),
      op("tanh", [](Inputs x) { return tanh(x[0]); }),
      op("exp", [](Inputs x) { return exp(x[0]); }),
      op("log", [](Inputs x) { return log(x[0] * x[0] + 0.5); }),
      op("sqrt", [](Inputs x) { return sqrt(x[0] * x[0] + 0.5); }),
      op("softmax", [](Inputs x) { return softmax(x[0]); }),
      op("sum", [](Inputs x) { return sum(x[0], 1); }),
      op("mean", [](Inputs x) { return mean(x[0], -1); }),
      op("max", [](Inputs x) { return max(x[0], 0) + sum(max(x[0], 2)) + mean(x[0]); }),
      op("transpose", [](Inputs x) { return transpose(transpose(x[0], 0, 2), 1, 3); }),
      op("slice",
         [](Inputs x) {
           return reshape(slice(x[0], 1, 1, 4), {6, 3}) + select(select(x[0], 0, 1), 0, 2);
         }),
      op("concatenate",
         [](Inputs x) {
           return concatenate({x[0], x[1], x[0]}, 1);
         }),
      op("matmul", [](Inputs x) { return matmul(x[0], x[1]); }),
      op("matmul-itself", [](Inputs x) { return matmul(x[0], x[0]); }),
      op("attention", [](Inputs x) { return attention(x[0], x[1], x[2], 2); }),
      op("attention-itself", [](Inputs x) { return attention(x[0], x[0], x[0]); }),
      op("cross-entropy", [](Inputs x) { return cross_entropy(x[0], labels); }),
      op("cross-entropy-weighted", [](Inputs x) { return cross_entropy(x[0], labels, class_weights); }),
      op("mean-squared-error", [](Inputs x) { return mean_squared_error(x[0], x[1]); }),
      op("average-pool", [](Inputs x) { return average_pool(x[0]); }),
      op("max-pool",
         [](Inputs x) {
           return max_pool(x[0], {.window = {2, 3}, .stride = {1, 2}, .round_up = true});
         }),
  };
}

std::vector<Case> layer_cases() {
  const Transition::Options transition{.channels = 3, .filters = 4, .round_up = true};
  return {
      layer<Dense>("dense", {.inputs = 5, .outputs = 19}),
      layer<Conv2D>("conv", {.channels = 3, .filters = 17}),
      layer<Conv2D>("conv-wide", {.channels = 17, .filters = 16}),
      layer<Conv2D>("conv-strided",
                    {.channels = 3, .filters = 4, .kernel = {2, 5}, .stride = {3, 2}, .padding = Size2{2, 1}}),
      layer<Conv2D>("conv-even", {.channels = 2, .filters = 2, .kernel = {2, 4}, .bias = false}),
      layer<Conv2D>("conv-pointwise", {.channels = 4, .filters = 5, .kernel = {1, 1}}),
      {"conv-parts",
       [](S s) -> Function {
         const Conv2D conv(s, {.channels = 7, .filters = 3, .kernel = {1, 5}, .bias = false, .relu_input = true});
         return [conv](Inputs x) { return conv(x); };
       }},
      layer_of<BatchNorm>("batch-norm-training", true, 17),
      layer_of<BatchNorm>("batch-norm-predicting", false, 17),
      layer_of<BatchNorm>("batch-norm-relu", true, 5, BatchNormOptions{.relu = true}),
      layer_of<LayerNorm>("layer-norm", true, 19),
      {"embedding",
       [](S s) -> Function {
         return [embedding = Embedding(s, {5, 18})](Inputs) { return embedding(std::vector<Index>{3, 0, 3, 1}); };
       }},
      layer<DenseBlock>("dense-block", {.channels = 1, .layers = 3, .growth = 2}),
      layer<DenseBlock>("dense-block-norm", {.channels = 2, .layers = 2, .growth = 3, .norm = BatchNormOptions{}}),
      layer<Transition>("transition-training", transition),
      layer<Transition>("transition-predicting", transition, false),
      layer<Bottleneck>("bottleneck", {.channels = 5, .narrow = 2, .filters = 5}),
      layer<Bottleneck>("bottleneck-widening", {.channels = 3, .narrow = 2, .filters = 5}),
      layer<Cbam>("cbam-parallel", {.channels = 17}),
      layer<Cbam>("cbam-serial", {.channels = 17, .form = CbamForm::kSerial}),
      layer<Gru>("gru", {.features = 2, .units = 17}),
      layer<Gru>("gru-bidirectional", {.features = 4, .units = 5, .bidirectional = true}),
      layer<Gru>("gru-reset-before", {.features = 4, .units = 5, .bidirectional = true, .reset_after = false}),
      layer<SelfAttention>("self-attention", {.features = 6, .heads = 2}),
      layer<AttentionPooling>("attention-pooling", {.features = 6, .hidden = 3}),
      layer<Rbf>("rbf", {.features = 3, .centroids = 18}),
  };
}

}  // namespace

std::vector<Case> all_cases() {
  std::vector<Case> cases = op_cases();
  std::ranges::copy(layer_cases(), std::back_inserter(cases));
  return cases;
}

Trial::Trial(const Case& c)
    : stored(cloned(reference(c.name))),
      parameters(tensors_under(stored, "weights.")),
      function(c.build(parameters / "layer")) {
  for (const auto& [name, tensor] : tensors_under(stored, "inputs.")) {
    leaves.push_back(inputs.emplace_back(Variable::trainable(tensor)));
    leaf_names.push_back(name);
  }
  for (const Parameter& parameter : parameters.all()) {
    if (!parameter.trainable()) continue;
    leaves.push_back(parameter.variable);
    leaf_names.push_back(parameter.name);
  }
}

}  // namespace helixgrad::test
