#include <algorithm>
#include <cmath>

#include <helixgrad/models/rna/train.hpp>

namespace helixgrad::rna {
namespace {

TrainingOptions paper_options() { return {.epochs = 300, .batch = 1024, .schedule = {.peak = 1e-4}, .patience = 20}; }

/// One cycle of AdamW. Small data sets get smaller batches, more epochs and stronger weight decay.
TrainingOptions default_options(const Architecture& a, Index rows) {
  const bool compact = a.trunk == Trunk::kCompact, large = a.transition > 128;
  const double scarcity = 8000 / static_cast<double>(rows);
  return {
      .epochs = std::lround((compact ? 20 : 12) * std::clamp(std::sqrt(scarcity), 1.0, 3.0)),
      .batch = default_batch(rows),
      .schedule = {.kind = Schedule::Kind::kOneCycle,
                   .peak = compact ? 5e-3
                           : large ? 1e-3
                                   : 3e-3},
      .optimizer = {.weight_decay = compact ? static_cast<Real>(std::clamp(scarcity, 0.1, 1.0)) : 0.01F, .l2 = false},
      .balance_classes = true};
}

Base centre_of(const Windows& windows) {
  const Base centre = windows[0][windows.width / 2];
  for (Index row = 0; row < windows.size(); ++row) {
    if (centre == kUnknown || windows[row][windows.width / 2] != centre) {
      fail("window ", row + 1, " has ", letter_of(windows[row][windows.width / 2]),
           " at its centre, but all must share one known base");
    }
  }
  return centre;
}

Split validation_split(const LabelledWindows& data, const TrainOptions& options) {
  const std::vector<Index> rows = all_rows(data.windows.size());
  const double share = options.validation.value_or(std::min(0.1, 6000 / static_cast<double>(rows.size())));
  const std::vector<Index> groups = share > 0 ? overlap_groups(data.windows) : rows;
  Split split = hold_out(rows, {data.labels, groups}, share, Random(options.seed).fork("validation"));
  const auto has_both = [&](const std::vector<Index>& part) {
    return std::ranges::any_of(part, [&](Index row) { return data.labels[row] != data.labels[part.front()]; });
  };
  if (!has_both(rows)) fail("training needs both positive and negative windows");
  if (share > 0 && !(has_both(split.training) && has_both(split.held_out))) {
    fail("too few separate windows to hold out ", share,
         " of each class for validation: change that share, or set it to 0");
  }
  return split;
}

}  // namespace

TrainingOptions training_options(const TrainOptions& options, Index rows) {
  TrainingOptions result =
      options.recipe == Recipe::kPaper ? paper_options() : default_options(options.architecture, rows);
  if (options.initial != nullptr) result.schedule.peak /= 4;  // so as not to wipe out what it has learnt
  result.precision = options.precision;
  result.epochs = options.epochs.value_or(result.epochs);
  result.batch = options.batch.value_or(result.batch);
  result.schedule.peak = options.learning_rate.value_or(result.schedule.peak);
  return result;
}

Model train(const LabelledWindows& data, const TrainOptions& options, TrainingObserver* observer) {
  if (std::ssize(data.labels) != data.windows.size())
    fail("got ", data.labels.size(), " labels for ", data.windows.size(), " windows");
  const Split split = validation_split(data, options);
  const Base centre = centre_of(data.windows);
  Architecture architecture = options.architecture;
  architecture.window = data.windows.width;
  const TrainingOptions loop = training_options(options, std::ssize(split.training));
  const Examples examples{[&](auto rows) { return encode(data.windows, rows, architecture.encoding); }, data.labels};

  TrainingRecord record{options.recipe, options.seed,      std::ssize(split.training), std::ssize(split.held_out),
                        loop.batch,     loop.schedule.peak};
  const Index count = member_count(options, data.windows.size());
  std::vector<std::unique_ptr<Network>> members;
  for (Index member = 0; member < count; ++member) {
    const Random random = Random(options.seed).fork(member);
    members.push_back(options.initial != nullptr
                          ? build_network(architecture, options.initial->members()[member]->parameters().snapshot())
                          : build_network(architecture, random.fork("weights")));
    record.members.push_back(fit({*members.back(), examples, split, loop, random}, observer, member, count));
  }

  Model model(architecture, centre, std::move(members));
  model.record = std::move(record);
  std::vector<Index> negatives = split.held_out;
  std::erase_if(negatives, [&](Index row) { return data.labels[row] == 1; });
  model.negative_scores = model.predict(data.windows.picked(negatives));
  std::ranges::sort(model.negative_scores);
  return model;
}

}  // namespace helixgrad::rna
