#include <helixgrad/autograd/ops/activation.hpp>
#include <helixgrad/autograd/ops/arithmetic.hpp>
#include <helixgrad/engine/threads.hpp>
#include <helixgrad/models/training/predictor.hpp>

namespace helixgrad {

Predictor::Predictor(std::vector<const Network*> members, const Tensor& example, Precision precision)
    : members_(std::move(members)), precision_(precision), packed_([&] {
        const Scoped chosen(product_precision, precision);
        const NoGradient no_gradient;
        for (const Network* member : members_) {
          const Index before = multiply_adds;
          classes_ = member->logits(example, {}).shape()[-1];
          multiply_adds_ = multiply_adds - before;
        }
      }) {
  if (members_.empty()) fail("a predictor needs at least one network");
}

/// Each thread takes a few rows through the whole network. If there are too few rows for that, the calling thread
/// takes them all, and each op shares out its own work.
Tensor Predictor::run(Index count, FeatureSource features, FunctionRef<Variable(const Variable&)> function) const {
  const Index threads = thread_count(), most = members_.front()->rows_at_once();
  const Index blocks = 2 * count <= most * threads ? divide_up(count, most) : round_up(divide_up(count, most), threads);
  const Index rows = divide_up(count, std::max<Index>(blocks, 1));
  Tensor result = Tensor::empty({count, classes_});
  parallel_each(blocks, product_cost(rows * multiply_adds_), [&](Index block) {
    const Index begin = count * block / blocks, end = count * (block + 1) / blocks;
    if (begin == end) return;
    const NoGradient no_gradient;
    const Scoped precision(product_precision, precision_);
    const auto packed = packed_.use();
    const Variable y = function(features(begin, end));
    std::ranges::copy(y.value(), &result[begin * classes_]);
  });
  return result;
}

Tensor Predictor::logits(Index count, FeatureSource features) const {
  return run(count, features, [&](const Variable& x) { return members_.front()->logits(x, {}); });
}

Tensor Predictor::probabilities(Index count, FeatureSource features) const {
  return run(count, features, [&](const Variable& x) {
    Variable total;
    for (const Network* member : members_) {
      const Variable vote = softmax(member->logits(x, {}));
      total = total.defined() ? total + vote : vote;
    }
    return members_.size() == 1 ? total : total / static_cast<Real>(members_.size());
  });
}

}  // namespace helixgrad
