#include <algorithm>

#include <nlohmann/json.hpp>

#include <helixgrad/engine/threads.hpp>
#include <helixgrad/models/evaluation/binary.hpp>
#include <helixgrad/models/store/model_file.hpp>
#include <helixgrad/tools/commands/rna.hpp>
#include <helixgrad/tools/commands/scores.hpp>
#include <helixgrad/tools/commands/supervisor.hpp>
#include <helixgrad/tools/io/results.hpp>
#include <helixgrad/tools/io/table.hpp>

namespace helixgrad::tools {
namespace {

WindowShape shape_of(const rna::Model& model) { return {model.architecture().window, true, model.centre()}; }

/// Windows per call to the model: a fraction of a second's work for every thread.
Index chunk_size(const rna::Model& model) {
  const Index block = model.members().front()->rows_at_once();
  return thread_count() * block *
         std::clamp<Index>((Index{1} << 33) / (block * model.multiply_adds_per_window()), 1, 256);
}

std::vector<Real> predict_with_progress(const rna::Model& model, const rna::Windows& windows) {
  Progress progress("scoring", "windows");
  const std::vector<Index> rows = all_rows(windows.size());
  std::vector<Real> probabilities;
  for (Index first = 0; first < windows.size(); first += chunk_size(model)) {
    fail_if_stopped();
    progress.update(first, static_cast<double>(first) / static_cast<double>(windows.size()));
    const auto chunk = std::span(rows).subspan(first, std::min(chunk_size(model), windows.size() - first));
    std::ranges::copy(model.predict(windows.picked(chunk)), std::back_inserter(probabilities));
  }
  return probabilities;
}

std::string job_description(const rna::LabelledWindows& data, const rna::TrainOptions& o) {
  std::uint64_t hash = hash_bases(data.windows.bases);
  for (const Index label : data.labels) hash = Random::mix(hash + label);
  const TrainingOptions loop = rna::training_options(o, data.windows.size());
  return Json{{"data", hash},
              {"architecture", o.architecture.name},
              {"recipe", o.recipe},
              {"seed", o.seed},
              {"precision", o.precision},
              {"validation", o.validation},
              {"members", rna::member_count(o)},
              {"epochs", loop.epochs},
              {"batch", loop.batch},
              {"learning_rate", loop.schedule.peak}}
      .dump();
}

}  // namespace

void rna_train(const Common& common, const RnaArguments& arguments) {
  check_outputs({common.out}, arguments.labelled.all());
  rna::TrainOptions options = arguments.training;
  options.seed = common.seed.value_or(options.seed);
  if (!arguments.architecture.empty() || options.recipe == Recipe::kPaper) {
    options.architecture = rna::architecture_named(arguments.architecture.empty() ? "dscga" : arguments.architecture);
  }
  const rna::LabelledWindows data = read_labelled_windows(arguments.labelled, {arguments.window, arguments.window > 0});
  Supervisor supervisor(common, job_description(data, options));
  note("training ", options.architecture.name, " on ", data.windows.size(), " windows of ", data.windows.width,
       " bases, ", std::ranges::count(data.labels, 1), " of them positive");
  const Stopwatch clock;
  write_model_file(to_file(rna::train(data, options, &supervisor)), common.out);
  supervisor.remove_checkpoint();
  note("wrote ", common.out, " after ", duration_text(clock.seconds()));
}

void rna_evaluate(const Common& common, const RnaArguments& arguments) {
  check_outputs({common.out}, with(arguments.labelled.all(), common.model));
  const rna::Model model = rna_model_from(read_model_file(common.model), arguments.training.precision);
  const rna::LabelledWindows data = read_labelled_windows(arguments.labelled, shape_of(model));
  const BinaryScores scores = score_binary(predict_with_progress(model, data.windows), data.labels);
  const Estimate gc_auc = area_under_roc(ranking(rna::gc_content(data.windows), data.labels));

  Json json = binary_scores(scores);
  json["gc_auc"] = gc_auc.value;
  json["gc_auc_interval"] = {gc_auc.low, gc_auc.high};
  TextTable table{{text(scores.count, " windows"), "value", "95% interval"}};
  for (const auto& [key, title] : {std::pair("sensitivity", "sensitivity"),
                                   {"specificity", "specificity"},
                                   {"accuracy", "accuracy"},
                                   {"mcc", "MCC"},
                                   {"auc", "AUC"},
                                   {"gc_auc", "AUC of G+C content alone"}}) {
    const Json& interval = json[text(key, "_interval")];
    table.push_back({title, fixed(json[key], 4), fixed(interval[0], 4) + " to " + fixed(interval[1], 4)});
  }
  write_file(common.out, common.json ? json_text(json) : aligned(table));
}

void rna_predict(const Common& common, const RnaArguments& arguments) {
  check_outputs({common.out}, with(arguments.files, common.model));
  const rna::Model model = rna_model_from(read_model_file(common.model), arguments.training.precision);
  WindowShape shape = shape_of(model);
  OutputFile output(common.out);
  Progress progress("scoring", "windows");
  rna::Windows windows{shape.width};
  std::vector<std::string> ids;
  std::string lines = "id\tprobability\tcall\n";
  Index done = 0;
  const auto flush = [&] {
    fail_if_stopped();
    const std::vector<Real> probabilities = model.predict(windows);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      lines.append(text_cell(ids[i], '\t'))
          .append("\t")
          .append(fixed(probabilities[i], 6))
          .append(probabilities[i] > 0.5F ? "\t1\n" : "\t0\n");
    }
    output.write(lines);
    done += windows.size();
    lines.clear(), ids.clear(), windows.bases.clear();
  };
  const Index chunk = chunk_size(model);
  for (const std::string& path : arguments.files) {
    Input input(path);
    read_windows(input, shape, false, [&](const WindowRecord& window) {
      ids.emplace_back(window.id);
      windows.add(window.bases, shape.width / 2);
      if (std::ssize(ids) < chunk) return;
      flush();
      progress.update(done, arguments.files.size() == 1 ? input.share_read() : -1);
    });
  }
  flush();
  output.commit();
}

}  // namespace helixgrad::tools
