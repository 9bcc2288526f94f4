#include <algorithm>

#include <nlohmann/json.hpp>

#include <helixgrad/tools/commands/rna.hpp>
#include <helixgrad/tools/commands/scores.hpp>
#include <helixgrad/tools/experiments/rna_experiment.hpp>
#include <helixgrad/tools/report/figures.hpp>

namespace helixgrad::tools {

void rna_cv(const Common& common, const RnaArguments& arguments) {
  std::vector<std::string> inputs = arguments.labelled.all();
  std::ranges::copy(arguments.test_files.all(), std::back_inserter(inputs));
  check_outputs({common.out, common.report}, inputs);
  RnaExperiment experiment{
      .name = "cv", .options = arguments.training, .folds = arguments.folds, .grouped = arguments.split == "grouped"};
  ArchitectureArguments architecture = arguments.architecture;
  if (std::ranges::count(kRnaBaselines, architecture.name) > 0)
    experiment.baseline = std::exchange(architecture.name, "");
  experiment.options.architecture = architecture.resolve(experiment.options.recipe);
  experiment.options.seed = common.seed.value_or(experiment.options.seed);

  RnaData data{read_labelled_windows(arguments.labelled, {arguments.window, arguments.window > 0})};
  const rna::Windows& windows = data.training.windows;
  experiment.options.members = rna::member_count(experiment.options, windows.size());
  if (!arguments.test_files.all().empty())
    data.tests["test"] =
        read_labelled_windows(arguments.test_files, {windows.width, true, windows[0][windows.width / 2]});
  Jobs jobs(common);
  experiment.add_jobs(jobs, data);
  if (!jobs.run()) return;

  const Json results = experiment.results(jobs, data);
  const std::string heading = text(results["model"].get<std::string>(), ": ", results["protocol"].get<std::string>());
  const TextTable table = folds_table(results);
  write_file(common.out, common.json ? json_text(results) : heading + '\n' + aligned(table));
  Page page("Cross-validation");
  page.paragraph(heading);
  page.table(table);
  page.figure(folds_roc("ROC", results));
  page.write(common.report);
}

}  // namespace helixgrad::tools
