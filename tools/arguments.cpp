// Every command and option. This is the only file that knows the argument parser.
#include <CLI/CLI.hpp>

#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/threads.hpp>
#include <helixgrad/tools/arguments.hpp>
#include <helixgrad/tools/commands/codon.hpp>
#include <helixgrad/tools/commands/inspect.hpp>
#include <helixgrad/tools/commands/rna.hpp>
#include <helixgrad/tools/io/console.hpp>

namespace helixgrad::tools {
namespace {

constexpr Index kMostEpochs = 10000, kLargestBatch = 1 << 20, kMostMembers = 64, kMostCentroids = 4096;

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
    add_codon(group("codon", "Species from codon usage"));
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
  }

  static void add_validation(CLI::App& app, double& share) {
    app.add_option("--validation", share, "Share of rows held out to choose the epoch; 0 trains on all")
        ->check(CLI::Range(0.0, 0.9).description(""))
        ->capture_default_str();
  }

  static void add_folds(CLI::App& app, Index& folds) {
    app.add_option("--folds", folds, "Folds")
        ->check(CLI::Range(Index{2}, Index{100}).description(""))
        ->capture_default_str();
  }

  void add_labelled(CLI::App& app) {
    app.add_option("--positive", rna_.labelled.positive, "Modified windows: FASTA, or a sequence a line");
    app.add_option("--negative", rna_.labelled.negative, "Unmodified windows");
    app.add_option("--data", rna_.labelled.data, "Or a table with a sequence and a label per row");
  }

  void add_precision(CLI::App& app) {
    const auto choose = [this](const std::string& name) {
      rna_.training.precision = name == "bf16" ? Precision::kBf16 : Precision::kFloat32;
    };
    app.add_option_function<std::string>("--precision", choose,
                                         "bf16 speeds up large networks on CPUs that have it (default: f32)")
        ->check(CLI::IsMember({"f32", "bf16"}));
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
    add_precision(app);
    add_validation(app, rna_.training.validation);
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
    add_precision(evaluate);
    add_result(evaluate, true);

    CLI::App& predict = add("predict", "Give each window's probability",
                            "rna predict --model model.safetensors windows.fa", rna_predict);
    predict.add_option("files", rna_.files, "Windows: FASTA, a sequence a line, or a table; - is standard input")
        ->required();
    add_model(predict);
    add_precision(predict);
    add_result(predict, false);
  }

  void add_genes(CLI::App& app, bool labelled) {
    GeneFiles& files = codon_.files;
    app.add_option("inputs", files.inputs,
                   "CDS FASTA files, named for their species or written LABEL=FILE, or codon tables")
        ->required();
    app.add_option("--label-column", files.label_column,
                   labelled ? "A table's column of species (default: Species)" : "Not used: predictions read no label");
    app.add_option("--genetic-code", files.genetic_code,
                   "NCBI's table for the filter, with all its start codons (default: standard, ATG only)")
        ->check(from_one_to(33));
  }

  void add_grouping(CLI::App& app) {
    app.add_option("--group-by", codon_.files.group_by,
                   "Header field or column whose rows stay together (default: the gene; or none)");
  }

  void add_codon_training(CLI::App& app) {
    codon::TrainOptions& o = codon_.training;
    add_genes(app, true);
    add_grouping(app);
    add_training(app, o);
    app.add_option("--arch", o.architecture, "The classifier")
        ->check(one_of(known_classifiers(Recipe::kPaper)))
        ->capture_default_str();
    app.add_option("--centroids", o.centroids, "Radial basis functions")->check(from_one_to(kMostCentroids));
    app.add_option("--gamma", o.gamma, "Their first gamma")->check(CLI::Range(0.01, 10.0).description(""));
    app.add_option_function<std::string>(
           "--kmeans", [&o](const std::string& name) { o.seed_per_species = name == "per-species"; },
           "Where k-means++ draws its seeds")
        ->check(CLI::IsMember({"plain", "per-species"}));
    app.add_option("--splits-out", codon_.splits_out, "Write each gene's group and split here");
  }

  void add_codon(CLI::App& codon) {
    const auto add = [&](const char* name, const char* purpose, const char* example, auto function) -> CLI::App& {
      return command(codon, name, purpose, example, [this, function] { function(common_, codon_); });
    };
    CLI::App& count = add("count", "Filter coding sequences and count their codons",
                          "codon count rice.cds.fa.gz barley.cds.fa.gz --out counts.csv", codon_count);
    add_genes(count, true);
    add_grouping(count);
    count.add_option("--stats", codon_.stats, "Write the attrition table here, as TSV, or as CSV if it ends in .csv");
    count.add_flag("--rscu", codon_.rscu, "Write relative synonymous codon usage in place of counts");
    add_result(count, false);

    CLI::App& train = add("train", "Train a species classifier",
                          "codon train rice.cds.fa.gz barley.cds.fa.gz --out model.safetensors", codon_train);
    add_codon_training(train);
    add_validation(train, codon_.training.validation);
    add_model_output(train);

    CLI::App& evaluate = add("evaluate", "Score a model on labelled genes",
                             "codon evaluate --model model.safetensors rice=new.fa barley=other.fa", codon_evaluate);
    add_genes(evaluate, true);
    add_model(evaluate);
    add_result(evaluate, true);

    CLI::App& predict = add("predict", "Name the species of genes, contigs or whole files",
                            "codon predict --model model.safetensors --pool contig genes.fna", codon_predict);
    add_genes(predict, false);
    add_model(predict);
    predict.add_option("--pool", codon_.pool, "Make one call from all genes of each file or contig")
        ->check(CLI::IsMember({"file", "contig"}));
    predict.add_option("--foreign", codon_.foreign, "List up to this many possibly foreign genes per pool")
        ->check(from_one_to(1000000))
        ->capture_default_str();
    add_result(predict, false);

    CLI::App& cv = add("cv", "Cross-validate, and score each fold's model on a held-out test set",
                       "codon cv --recipe paper --folds 10 counts.csv", codon_cv);
    add_codon_training(cv);
    add_folds(cv, codon_.folds);
    cv.add_option("--test", codon_.test, "Share of genes held out for the test")
        ->check(CLI::Range(0.01, 0.9).description(""))
        ->capture_default_str();
    add_result(cv, true);

    CLI::App& explain = add("explain", "Show each species' attention and each codon's gamma",
                            "codon explain --model model.safetensors", codon_explain);
    add_model(explain);
    explain.add_option("--top", codon_.top, "Codons to list per species")
        ->check(from_one_to(64))
        ->capture_default_str();
    add_result(explain, true);
  }

  CLI::App app_{"Neural networks for RNA modification sites and codon usage", "helixgrad"};
  std::function<void()> action_;
  int threads_ = 0;
  bool quiet_ = false;
  Common common_;
  RnaArguments rna_;
  CodonArguments codon_;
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
