#include <algorithm>

#include <helixgrad/models/analysis/window_baselines.hpp>
#include <helixgrad/tools/experiments/rna_plan.hpp>

namespace helixgrad::tools {
namespace {

constexpr Index kSeeds = 3;

struct GridCell {
  Index blocks, layers, seeds = 1;
};

/// What sets one budget apart from another.
struct Budget {
  rna::TrainOptions training;
  rna::Settings compared{};  ///< changes to every network that is compared with another
  rna::Settings ensemble{};  ///< further changes to the headline's networks
  Index extensions = 0;      ///< as in RnaExperiment
  Index comparison_folds = 0;
  Index cross_validation_folds = 0;
  Index encoding_seeds = kSeeds;
  std::vector<GridCell> grid{};
};

/// A GRU with attention must first learn to find the window's centre. Over the 20 steps that two dense blocks leave,
/// that takes many epochs. Four blocks leave six steps, and it takes about one.
Budget quick_budget() {
  return {.training = {.epochs = 7, .batch = 64, .learning_rate = 5e-3},
          .compared = {{"blocks", 4},
                       {"round_up", true},
                       {"layers", 2},
                       {"growth", 8},
                       {"transition", 16},
                       {"gru_layers", 1},
                       {"gru_units", 16},
                       {"attention", 16},
                       {"head", 48},
                       {"dropout", false}},
          .ensemble = {{"growth", 16}, {"transition", 32}, {"gru_units", 32}},
          .extensions = 2,
          .cross_validation_folds = 3,
          .grid = {{4, 2}, {4, 4}, {5, 2}, {5, 4, kSeeds}}};
}

/// These networks keep the published two blocks, so their attention is guided to the centre.
Budget night_budget() {
  return {.training = {.epochs = 6, .batch = 64},
          .compared = {{"summary", "guided-attention"}},
          .encoding_seeds = 1,
          .grid = {{2, 4}, {5, 4}}};
}

Budget full_budget() {
  Budget budget{.training = {.recipe = Recipe::kPaper}, .comparison_folds = 5, .cross_validation_folds = 5};
  for (Index blocks = 1; blocks <= 5; ++blocks) {
    for (Index layers = 2; layers <= 5; ++layers) budget.grid.push_back({blocks, layers, kSeeds});
  }
  return budget;
}

/// The named network at the budget's size. Whatever sets it apart from `dscga` stays.
rna::Architecture sized(const std::string& name, const Budget& budget) {
  rna::Architecture network = rna::architecture_named(name);
  const rna::Settings published = rna::architecture_named("dscga").settings;
  for (const auto& [setting, value] : budget.compared) {
    if (network.settings.at(setting) == published.at(setting)) network.set({{setting, value}});
  }
  return network;
}

/// The paper's folds are random.
RnaExperiment comparison(const std::string& name, const std::string& network, const Budget& budget) {
  RnaExperiment experiment{.name = name,
                           .options = budget.training,
                           .folds = budget.comparison_folds,
                           .grouped = false,
                           .extensions = budget.extensions};
  experiment.options.architecture = sized(network, budget);
  experiment.options.members = kSeeds;
  return experiment;
}

RnaExperiment changed(RnaExperiment experiment, const std::string& name, const rna::Settings& changes) {
  experiment.name = name;
  experiment.options.architecture.value().set(changes);
  return experiment;
}

RnaExperiment on_folds(RnaExperiment experiment, const std::string& name, Index folds) {
  experiment.name = name;
  experiment.folds = experiment.folds_run = folds;
  return experiment;
}

RnaSection variants_of(const RnaExperiment& reference, const Budget& budget) {
  RnaSection section{"variants", {{"dscga", reference}}};
  for (const std::string name : {"dscga-paper", "rsc", "rga", "dsc", "dga"})
    section.experiments.emplace_back(name, comparison(name, name, budget));
  section.experiments.emplace_back("no-attention", changed(reference, "no-attention", {{"summary", "mean"}}));
  return section;
}

RnaSection encodings_of(const RnaExperiment& reference, const Budget& budget) {
  RnaSection section{"encodings"};
  for (const std::string name : {"one-hot", "one-hot+ncp", "one-hot+nd", "ncp+nd"}) {
    RnaExperiment experiment = changed(reference, name, {});
    experiment.options.architecture.value().encoding = {.one_hot = name.starts_with("one-hot"),
                                                        .ncp = name.find("ncp") != std::string::npos,
                                                        .density = name.ends_with("nd")};
    experiment.options.members = budget.encoding_seeds;
    section.experiments.emplace_back(name, experiment);
  }
  section.experiments.emplace_back("all", reference);
  return section;
}

RnaSection grid_of(const RnaExperiment& reference, const Budget& budget) {
  const rna::Architecture& usual = reference.options.architecture.value();
  RnaSection section{"grid"};
  for (const auto& [blocks, layers, seeds] : budget.grid) {
    const std::string name = text(blocks, 'x', layers);
    // More than two blocks would pool the eight rows away, unless pooling rounds up.
    RnaExperiment cell =
        changed(reference, "grid-" + name, {{"blocks", blocks}, {"layers", layers}, {"round_up", blocks > 2}});
    cell.options.members = seeds;
    const bool same = blocks == usual.number("blocks") && layers == usual.number("layers");
    section.experiments.emplace_back(name, same ? reference : cell);
  }
  return section;
}

RnaSection baselines_of(const RnaExperiment& reference) {
  RnaSection section{"baselines"};
  for (const std::string& name : analysis::kWindowBaselines) {
    RnaExperiment baseline = on_folds(reference, name, 5);
    baseline.folds_run = std::max<Index>(reference.folds, 1);
    baseline.baseline = name;
    section.experiments.emplace_back(name, baseline);
  }
  return section;
}

}  // namespace

const RnaSection& RnaPlan::section(const std::string& name) const {
  const auto found = std::ranges::find(sections, name, &RnaSection::name);
  if (found == sections.end()) fail("the plan has no section '", name, "'");
  return *found;
}

const RnaExperiment& RnaPlan::at(const std::string& section_name, const std::string& title) const {
  for (const auto& [name, experiment] : section(section_name).experiments) {
    if (name == title) return experiment;
  }
  fail("the plan has no experiment '", title, "' among its ", section_name);
}

RnaPlan rna_plan(const std::string& budget_name, std::uint64_t seed) {
  Budget budget = budget_name == "quick" ? quick_budget() : budget_name == "night" ? night_budget() : full_budget();
  budget.training.seed = seed;
  const RnaExperiment reference = comparison("dscga", "dscga", budget);
  const bool ensemble_is_reference = reference.folds == 0 && budget.ensemble.empty();
  const RnaExperiment ensemble =
      ensemble_is_reference ? reference : on_folds(changed(reference, "", budget.ensemble), "all-rows", 0);

  RnaPlan plan{{{"independent", {{"all_rows", ensemble}}},
                variants_of(reference, budget),
                encodings_of(reference, budget),
                grid_of(reference, budget),
                baselines_of(reference)}};
  if (budget.cross_validation_folds == 0) return plan;

  RnaExperiment random = reference;
  if (reference.folds == 0) {
    random = on_folds(reference, "dscga-random", budget.cross_validation_folds);
    random.options.members = 1;
  }
  RnaExperiment grouped = changed(random, "dscga-grouped", {});
  grouped.grouped = true;
  plan.sections.front().experiments.emplace_back("fold_models", random);
  plan.sections.push_back({"cross_validation", {{"random", random}, {"grouped", grouped}}});
  return plan;
}

}  // namespace helixgrad::tools
