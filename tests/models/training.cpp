#include <set>

#include <helixgrad/layers/layers.hpp>
#include <helixgrad/models/training/trainer.hpp>

#include "../support.hpp"

namespace helixgrad::test {
namespace {

/// Enough capacity to learn noise by heart.
class Memoriser final : public Network {
 public:
  Memoriser() : Network(Random(1)) {
    layers_.add(Dense(parameters_ / "a", {8, 64}), BatchNorm(parameters_ / "b", 64, {.relu = true}), Dropout(0.1F),
                Dense(parameters_ / "c", {64, 2}));
  }
  Variable logits(const Variable& x, Mode mode) const override { return layers_(x, mode); }

 private:
  Sequential layers_;
};

struct Noise {
  Noise() {
    for (Index row = 0; row < 100; ++row) labels.push_back(row % 2);
    examples = {[this](auto rows) { return gather(x, rows).value(); }, labels};
    split = hold_out(all_rows(100), {labels, all_rows(100)}, 0.3, Random(1));
  }
  Trainer trainer(const Network& network) const { return {network, examples, split, options, Random(2)}; }

  Tensor x = Tensor::normal({100, 8}, 1, Random(3));
  std::vector<Index> labels;
  Examples examples;
  Split split;
  TrainingOptions options{.epochs = 100, .batch = 16, .schedule = {.peak = 0.01}, .patience = 4};
};

std::string bytes_of(const Network& network) { return serialize(TensorFile{network.parameters().tensors(), {}}); }

}  // namespace

TEST_CASE("training stops early and restores the best epoch's weights") {
  const Noise noise;
  const Memoriser network;
  const History history = fit(noise.trainer(network));
  CHECK(std::ssize(history.epochs) == history.kept + 4);
  const Real best = std::ranges::min(history.epochs, {}, &Epoch::validation_loss).validation_loss;
  CHECK(history.epochs.back().validation_loss > best);
  const auto& rows = noise.split.held_out;
  CHECK(network.loss(noise.examples.features(rows), pick(noise.labels, rows), {}, {}).value().item() == best);
}

TEST_CASE("a run restored at any step ends with the same bytes") {
  const Noise noise;
  const Memoriser unbroken;
  Trainer trainer = noise.trainer(unbroken);
  std::vector<NamedTensors> states;
  while (!trainer.finished()) {
    trainer.step();
    states.push_back(cloned(trainer.state()));
  }
  for (const NamedTensors& state : states) {
    const Memoriser network;
    Trainer resumed = noise.trainer(network);
    resumed.restore(state);
    CHECK(fit(std::move(resumed)).kept == trainer.history().kept);
    CHECK((bytes_of(network) == bytes_of(unbroken)));
  }
}

TEST_CASE("held-out rows do not shape the weights, and a NaN stops training with advice") {
  Noise noise;
  noise.options.epochs = 1;
  const Memoriser first, second, third;
  fit(noise.trainer(first));
  for (const Index row : noise.split.held_out) noise.x.row(row)[0] += 5;
  fit(noise.trainer(second));
  CHECK((bytes_of(first) == bytes_of(second)));
  noise.x.row(noise.split.training[0])[0] = NAN;
  CHECK_ERROR(fit(noise.trainer(third)), "lower the learning rate");
}

TEST_CASE("splits keep groups whole, cover every row once, and keep the classes' shares") {
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    std::vector<Index> labels, groups;
    for (Index row = 0; row < 2000; ++row) {
      groups.push_back(row < 150 ? 0 : random.below(700));
      labels.push_back(random.below(10) == 0 ? 2 : groups.back() % 2);
    }
    const auto check = [&](const Split& split, double share) {
      const auto held = pick(groups, split.held_out);
      const std::set<Index> held_groups(held.begin(), held.end());
      CHECK(std::ranges::none_of(split.training, [&](Index row) { return held_groups.contains(groups[row]); }));
      CHECK(split.training.size() + split.held_out.size() == 2000);
      for (const Index label : {0, 1, 2}) {
        const auto expected = share * static_cast<double>(std::ranges::count(labels, label));
        CHECK(std::abs(static_cast<double>(std::ranges::count(pick(labels, split.held_out), label)) - expected) < 4);
      }
    };
    check(hold_out(all_rows(2000), {labels, groups}, 0.1, random), 0.1);
    std::set<Index> seen;
    for (const Split& fold : folds(all_rows(2000), {labels, groups}, 5, random)) {
      check(fold, 0.2);
      seen.insert(fold.held_out.begin(), fold.held_out.end());
    }
    CHECK(seen.size() == 2000);
  }
  const std::vector<Index> two{0, 1, 0, 1};
  CHECK_ERROR(folds(all_rows(4), {two, two}, 3, Random(1)), "too few separate groups for 3 folds");
}

}  // namespace helixgrad::test
