#include <helixgrad/autograd/ops.hpp>
#include <helixgrad/engine/reduce.hpp>
#include <helixgrad/models/classifiers/ae_prbfn.hpp>
#include <helixgrad/models/classifiers/kmeans.hpp>

namespace helixgrad {
namespace {

Dense::Options glorot(Index inputs, Index outputs) {
  return {.inputs = inputs, .outputs = outputs, .initializer = Initializer::glorot_uniform(inputs, outputs)};
}

}  // namespace

AePrbfn::AePrbfn(const ClassifierSettings& s, ParameterSource source)
    : Network(std::move(source)),
      soft_(s.attention == Attention::kSoft),
      shortcut_(s.shortcut),
      rbf_(parameters_ / "rbf", {.features = s.features,
                                 .centroids = s.centroids,
                                 .gamma = s.gamma,
                                 .train_centroids = s.train_centroids,
                                 .train_gamma = s.train_gamma}),
      output_(parameters_ / "output", glorot(s.centroids, s.classes)) {
  if (s.attention == Attention::kNone) return;
  attention_ = {Dense(parameters_ / "predictor", glorot(s.features, s.classes)),
                Embedding(parameters_ / "embedding", {s.classes, s.features}),
                LayerNorm(parameters_ / "norm", s.features)};
}

void AePrbfn::place_centroids(const Lesson& lesson) const {
  const auto& rows = lesson.split.training;
  const std::vector<Index> labels =
      lesson.settings.seed_per_class ? pick(lesson.examples.labels, rows) : std::vector<Index>{};
  const Tensor centres =
      kmeans(lesson.examples.features(rows), lesson.settings.centroids, lesson.random.fork("kmeans"), labels);
  // Soft attention starts near ½ everywhere, so that is where the gated rows lie. The paper keeps the plain centres.
  zip(Binary::kMultiply, centres, Tensor::scalar(soft_ ? 0.5F : 1), {rbf_.centroids()});
}

Variable AePrbfn::logits_given(const Variable& x, const Variable& guess) const {
  const Variable attention = soft_ ? matmul(softmax(guess), gates()) : gather(gates(), argmax_rows(guess.value()));
  const Variable output = read_out(x * attention);
  return shortcut_ ? output + guess : output;
}

Variable AePrbfn::logits(const Variable& x, Mode /*mode*/) const {
  return attention_ ? logits_given(x, attention_->predictor(x)) : read_out(x);
}

Variable AePrbfn::loss(const Variable& x, std::span<const Index> labels, std::span<const Real> class_weights,
                       Mode mode) const {
  if (!attention_) return Network::loss(x, labels, class_weights, mode);
  const Variable guess = attention_->predictor(x);
  return cross_entropy(logits_given(x, guess), labels, class_weights) + cross_entropy(guess, labels, class_weights);
}

}  // namespace helixgrad
