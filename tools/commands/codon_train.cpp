// codon train and codon cv.
#include <atomic>

#include <nlohmann/json.hpp>

#include <helixgrad/models/analysis/baselines.hpp>
#include <helixgrad/models/codon/cross_validation.hpp>
#include <helixgrad/models/store/model_file.hpp>
#include <helixgrad/tools/commands/codon.hpp>
#include <helixgrad/tools/commands/scores.hpp>
#include <helixgrad/tools/commands/supervisor.hpp>

namespace helixgrad::tools {
namespace {

std::string job_description(const codon::LabelledGenes& data, const codon::TrainOptions& o) {
  std::uint64_t hash = 0;
  for (Index row = 0; row < data.genes.size(); ++row) {
    for (const Real count : data.genes.counts(row)) hash = hash * 31 + std::bit_cast<std::uint32_t>(count);
    for (const codon::Codon codon : data.genes.codons(row)) hash = hash * 67 + codon;
    hash = Random::mix(Random::mix(hash + data.labels[row]) + data.groups[row]);
  }
  const ClassifierSettings s = codon::classifier_settings(o, data.genes.size(), std::ssize(data.species));
  const TrainingOptions loop = codon::training_options(o, s, data.genes.size());
  return json_text({{"data", hash},
                    {"architecture", o.architecture},
                    {"recipe", o.recipe},
                    {"seed", o.seed},
                    {"validation", o.validation},
                    {"epochs", loop.epochs},
                    {"batch", loop.batch},
                    {"learning_rate", loop.schedule.peak},
                    {"centroids", s.centroids},
                    {"gamma", s.gamma},
                    {"seed_per_species", s.seed_per_class}});
}

/// `parts` names the rows of each part; any other row is for training.
void write_splits(const std::string& path, const GeneSet& set,
                  const std::vector<std::pair<std::string, std::span<const Index>>>& parts) {
  if (path.empty()) return;
  const codon::LabelledGenes& data = set.labelled;
  TextTable table{{"id", "species", "group", "split"}};
  for (Index row = 0; row < data.genes.size(); ++row)
    table.push_back({set.ids[row], data.species[data.labels[row]], std::to_string(data.groups[row] + 1), "train"});
  for (const auto& [name, rows] : parts) {
    for (const Index row : rows) table[row + 1].back() = name;
  }
  write_file(path, delimited(table, '\t'));
}

}  // namespace

codon::TrainOptions CodonArguments::options(const Common& common) const {
  codon::TrainOptions result = training;
  result.seed = common.seed.value_or(result.seed);
  result.genetic_code = files.genetic_code;
  result.learner = analysis::learn;
  return result;
}

void codon_train(const Common& common, const CodonArguments& arguments) {
  check_outputs({common.out, arguments.splits_out}, arguments.files.paths());
  const codon::TrainOptions options = arguments.options(common);
  const GeneSet set = read_gene_set(arguments.files, options.recipe == Recipe::kPaper, options.uses_pairs());
  const codon::LabelledGenes& data = set.labelled;
  Supervisor supervisor(common, job_description(data, options));
  note("training ", options.architecture, " on ", data.genes.size(), " genes of ", data.species.size(), " species");
  const Stopwatch clock;
  const codon::Dataset dataset(data, options.recipe);
  const Split split = codon::validation_split(dataset, options);
  const codon::Model model = codon::train(dataset, split, options, &supervisor);
  const double seconds = clock.seconds();
  write_model_file(to_file(model), common.out);
  write_splits(arguments.splits_out, set, {{"validation", split.held_out}});
  supervisor.remove_checkpoint();
  for (const std::string& line : model.record.notes) print_line(line);
  if (!split.held_out.empty()) {
    const Confusion confusion =
        codon::confusion_of(model.predict(data.genes.picked(split.held_out)), pick(data.labels, split.held_out));
    note("accuracy ", fixed(confusion.accuracy(), 4), " on the ", split.held_out.size(),
         " validation genes, which also tuned the model: 'codon cv' gives an unbiased figure");
  }
  note("wrote ", common.out, " after ", duration_text(seconds));
}

void codon_cv(const Common& common, const CodonArguments& arguments) {
  check_outputs({common.out, arguments.splits_out}, arguments.files.paths());
  const codon::TrainOptions options = arguments.options(common);
  const GeneSet set = read_gene_set(arguments.files, options.recipe == Recipe::kPaper, options.uses_pairs());
  const codon::Dataset dataset(set.labelled, options.recipe);
  const codon::CrossValidationPlan plan(dataset, arguments.folds, arguments.test, options.seed);
  std::vector<std::pair<std::string, std::span<const Index>>> parts{{"test", plan.test}};
  for (const Split& fold : plan.folds) parts.emplace_back(text("fold", parts.size()), fold.held_out);
  write_splits(arguments.splits_out, set, parts);

  const Json result = cross_validation_scores(dataset, plan, options);
  if (common.json) return write_file(common.out, json_text(result));
  std::string heading = text(options.architecture, ": each fold's model on the ", plan.test.size(), " test genes\n");
  for (const Json& line : result["notes"]) heading += line.get<std::string>() + '\n';
  write_file(common.out, heading + aligned(folds_table(result)));
}

Json cross_validation_scores(const codon::Dataset& dataset, const codon::CrossValidationPlan& plan,
                             const codon::TrainOptions& options) {
  Progress progress(options.architecture, "folds");
  progress.update(0, 0);
  std::atomic<Index> done = 0;
  const auto folds = codon::cross_validate(dataset, plan, options, [&](Index /*fold*/, const codon::Model& /*model*/) {
    fail_if_stopped();
    const Index count = ++done;
    progress.update(count, static_cast<double>(count) / static_cast<double>(plan.folds.size()));
  });
  Json result{{"architecture", options.architecture},
              {"count", dataset.data.genes.size()},
              {"classes", dataset.data.species},
              {"notes", folds.front().record.notes}};
  for (const codon::FoldResult& fold : folds) {
    result["folds"].push_back(overall_scores(fold.test));
    result["folds"].back()["validation_accuracy"] = fold.validation.accuracy();
  }
  summarize_folds(result);
  return result;
}

}  // namespace helixgrad::tools
