// Every command and option. This is the only file that knows the argument parser.
#include <CLI/CLI.hpp>

#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/threads.hpp>
#include <helixgrad/tools/arguments.hpp>
#include <helixgrad/tools/commands/inspect.hpp>
#include <helixgrad/tools/commands/rna.hpp>
#include <helixgrad/tools/io/console.hpp>

namespace helixgrad::tools {
namespace {

constexpr Index kMostEpochs = 10000, kLargestBatch = 1 << 20, kMostMembers = 64;

CLI::Validator from_one_to(Index most) { return CLI::Range(Index{1}, most).description(""); }

template <class Named>
CLI::Validator one_of(const std::vector<Named>& choices) {
  std::vector<std::string> names(choices.size());
  std::ranges::transform(choices, names.begin(), &Named::name);
  return CLI::IsMember(names);
}

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", [] { return text("helixgrad " HELIXGRAD_VERSION " (", kernels().name, ")"); });
    app_.footer("Example: helixgrad rna train --positive sites.fa --negative others.fa --out model.safetensors");
    add_everywhere(app_);
    add_rna(group("rna", "Modified sites in RNA"));
    CLI::App& inspecting = command(app_, "inspect", "Show a model's layers and how it was trained",
                                   "inspect model.safetensors", [this] { inspect(common_); });
    inspecting.add_option("model", common_.model, "A model file")->required();
    add_result(inspecting, true);
  }

  int run(int count, const char* const* words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : 2;
    }
    set_quiet(quiet_);
    set_thread_count(threads_);
    action_();
    return 0;
  }

 private:
  void add_everywhere(CLI::App& app) {
    app.add_option("--threads", threads_, "Threads to use (default: the available CPUs)")->check(from_one_to(1024));
    app.add_option("--seed", common_.seed, "Seed of every random choice")
        ->check(CLI::NonNegativeNumber.description(""));
    app.add_flag("--quiet", quiet_, "Print no progress or notes");
  }

  CLI::App& group(const char* name, const char* purpose) {
    return *app_.add_subcommand(name, purpose)->require_subcommand(1);
  }

  CLI::App& command(CLI::App& parent, const char* name, const char* purpose, const char* example,
                    std::function<void()> action) {
    CLI::App& app = *parent.add_subcommand(name, purpose)->footer(text("Example: helixgrad ", example));
    app.callback([this, action = std::move(action)] { action_ = action; });
    add_everywhere(app);
    return app;
  }

  void add_result(CLI::App& app, bool json) {
    app.add_option("--out", common_.out, "Write the result here (default: standard output)");
    if (json) app.add_flag("--json", common_.json, "Print one JSON object");
  }

  void add_model(CLI::App& app) { app.add_option("--model", common_.model, "A model file")->required(); }

  void add_model_output(CLI::App& app) {
    app.add_option("--out", common_.out, "The model file to write")->required();
    app.add_flag("--resume", common_.resume, "Go on from the checkpoint of an interrupted run, if there is one");
  }

  template <class Options>
  static void add_training(CLI::App& app, Options& o) {
    app.add_option_function<std::string>(
           "--recipe",
           [&o](const std::string& name) { o.recipe = name == "paper" ? Recipe::kPaper : Recipe::kDefault; },
           "The paper's settings, or the best that we know")
        ->check(CLI::IsMember({"default", "paper"}));
    app.add_option("--epochs", o.epochs, "Passes over the training rows, at most")->check(from_one_to(kMostEpochs));
    app.add_option("--batch", o.batch, "Rows per step")->check(from_one_to(kLargestBatch));
    app.add_option("--learning-rate", o.learning_rate, "The highest learning rate")
        ->check(CLI::PositiveNumber.description(""));
    app.add_option("--validation", o.validation, "Share of rows held out to choose the epoch; 0 trains on all")
        ->check(CLI::Range(0.0, 0.9).description(""))
        ->capture_default_str();
  }

  void add_labelled(CLI::App& app) {
    app.add_option("--positive", rna_.labelled.positive, "Modified windows: FASTA, or a sequence a line");
    app.add_option("--negative", rna_.labelled.negative, "Unmodified windows");
    app.add_option("--data", rna_.labelled.data, "Or a table with a sequence and a label per row");
  }

  void add_rna_training(CLI::App& app) {
    add_labelled(app);
    app.add_option("--arch", rna_.architecture, "The network (default: compact; dscga with --recipe paper)")
        ->check(one_of(rna::known_architectures()));
    app.add_option("--members", rna_.training.members, "Networks that vote (default: 1; 3 with --recipe paper)")
        ->check(from_one_to(kMostMembers));
    app.add_option("--window", rna_.window, "Crop windows to this odd length")
        ->check(CLI::Range(rna::kShortestWindow, rna::kLongestWindow).description(""))
        ->check([](const std::string& value) { return value.back() % 2 == 0 ? "must be odd" : ""; });
    add_training(app, rna_.training);
  }

  void add_rna(CLI::App& rna) {
    const auto add = [&](const char* name, const char* purpose, const char* example, auto function) -> CLI::App& {
      return command(rna, name, purpose, example, [this, function] { function(common_, rna_); });
    };
    CLI::App& train = add("train", "Train a model on labelled windows",
                          "rna train --positive sites.fa --negative others.fa --out model.safetensors", rna_train);
    add_rna_training(train);
    add_model_output(train);

    CLI::App& evaluate = add("evaluate", "Score a model on labelled windows",
                             "rna evaluate --model model.safetensors --data test.tsv", rna_evaluate);
    add_model(evaluate);
    add_labelled(evaluate);
    add_result(evaluate, true);

    CLI::App& predict = add("predict", "Give each window's probability",
                            "rna predict --model model.safetensors windows.fa", rna_predict);
    predict.add_option("files", rna_.files, "Windows: FASTA, a sequence a line, or a table; - is standard input")
        ->required();
    add_model(predict);
    add_result(predict, false);
  }

  CLI::App app_{"Neural networks for RNA modification sites and codon usage", "helixgrad"};
  std::function<void()> action_;
  int threads_ = 0;
  bool quiet_ = false;
  Common common_;
  RnaArguments rna_;
};

}  // namespace

int run(int count, const char* const* words) {
  try {
    return CommandLine().run(count, words);
  } catch (const UsageError& error) {
    print_line(text("helixgrad: ", error.what(), "\nRun with --help for more information."));
    return 2;
  } catch (const std::bad_alloc&) {
    print_line("helixgrad: out of memory");
  } catch (const std::exception& error) {
    print_line(text("helixgrad: ", error.what()));
  }
  return 1;
}

}  // namespace helixgrad::tools
