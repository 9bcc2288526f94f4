#include <algorithm>
#include <numeric>

#include <nlohmann/json.hpp>

#include <helixgrad/tools/report/figures.hpp>
#include <helixgrad/tools/report/papers.hpp>

namespace helixgrad::tools {
namespace {

std::string scope_of(const std::string& budget) {
  if (budget == "quick")
    return "These verdicts are about narrow networks with the paper's stages, and not about its full-size ones. They "
           "have four dense blocks, as the published two leave a GRU stuck near G+C content for many epochs, and no "
           "dropout. One that has not levelled off is trained anew for longer. The night budget trains the full-size "
           "networks.";
  if (budget == "night")
    return "These are the published full-size networks, trained for a few epochs with one cycle of AdamW in place of "
           "the paper's constant rate. Their attention pooling is guided to the window's centre in training, which the "
           "paper does not do. A GRU network without it may not converge in so few epochs. Only the full budget "
           "cross-validates them.";
  return "These are the published networks, trained by the paper's protocol.";
}

std::string effect_of(const Json& stage) {
  if (stage["verdict"] == "holds") return "helps";
  if (stage["verdict"] == "cannot be told") return "cannot be told";
  return stage["interval"][1] < 0 ? "harms" : "does not help";
}

void add_stages(Page& page, const Json& stages) {
  page.heading("Does each stage help?");
  TextTable table{{"Stage", "Answer", "Figure", "Ours (95% interval)"}};
  for (const Json& stage : stages)
    table.push_back(
        {stage["claim"], effect_of(stage), stage["figure"], with_interval(stage["value"], stage["interval"], 4)});
  page.table(table);
  page.paragraph(
      "Each figure is the test AUC with the stage less that without it, judged as a claimed gain is above. "
      "The networks' names are explained under Variants.");
}

TextTable scores_table() { return {{"", "", "Sn", "Sp", "Acc", "MCC", "AUC", "What ran"}}; }

void add_scores(TextTable& table, const std::string& title, const char* source, const Json& scores,
                const std::string& ran) {
  table.push_back({title, source});
  for (const char* measure : {"sensitivity", "specificity", "accuracy", "mcc", "auc"})
    table.back().push_back(cell(scores.value(measure, Json())));
  table.back().push_back(ran);
}

void add_independent_test(Page& page, const Json& results) {
  page.heading("Independent test");
  page.paragraph(
      "Windows are called above probability 0.5, and no row that is scored here chose an epoch. The authors' script "
      "averages networks trained on all training rows, and the paper's first figure averages the folds' networks. "
      "\"Not available\" marks a figure that our copy of the paper lacks.");
  const Json &paper = results["paper"], &independent = results["independent"];
  TextTable table = scores_table();
  Plot roc = roc_plot("Independent test");
  const auto add = [&](const std::string& title, const Json& experiment) {
    add_scores(table, title, "ours", experiment["test"], experiment["protocol"]);
    add_roc(roc, title, experiment["test"]["curves"]);
  };
  add("the ensemble", independent["all_rows"]);
  add_scores(table, "", "paper", paper["dscga"], paper["dscga"]["note"]);
  if (independent.contains("fold_models")) add("the folds' networks", independent["fold_models"]);
  add("G+C alone", results["baselines"]["gc"]);
  add_scores(table, "Deepm5C", "paper", paper["deepm5c"], "");
  page.table(table);
  page.figure(roc);
}

void add_folds(Page& page, const Json& experiments) {
  page.heading("Cross-validation");
  page.paragraph(
      "Most of the benchmark's windows overlap another. Random folds, as in the paper, put such windows on both sides; "
      "grouped folds do not. The paper's figures for its folds are not available.");
  TextTable table = scores_table();
  for (const auto& [name, experiment] : experiments.items())
    add_scores(table, name + " folds, mean", "ours", experiment["mean"], experiment["protocol"]);
  page.table(table);
  for (const auto& [name, experiment] : experiments.items())
    page.figure(folds_roc("ROC, " + name + " folds", experiment));
}

std::string published_scores(const Json& theirs) {
  if (!theirs.contains("auc")) return theirs.value("note", "not available");
  return text(cell(theirs["accuracy"]), " / ", cell(theirs["mcc"]), " / ", cell(theirs["auc"]));
}

/// One section's test scores and ROC curves.
void add_comparison(Page& page, const Json& results, const std::string& section) {
  constexpr std::size_t kMostCurves = 8;
  TextTable table{
      {"", "Acc", "MCC", "AUC", "AUC of their vote", "AUC on the folds", "Paper's Acc / MCC / AUC", "What ran"}};
  Plot roc = roc_plot("Independent test: " + section);
  bool has_folds = false;
  for (const auto& [name, experiment] : results[section].items()) {
    const Json& seeds = results["seeds"][section][name];
    table.push_back({name});
    for (const std::string measure : {"accuracy", "mcc", "auc"})
      table.back().push_back(with_interval(seeds[measure], seeds[measure + "_interval"], 3));
    table.back().push_back(cell(experiment["test"]["auc"]));
    has_folds = experiment.contains("mean");
    if (has_folds) table.back().push_back(cell(experiment["mean"]["auc"]));
    table.back().push_back(published_scores(results["paper"].value(name, Json::object())));
    table.back().push_back(experiment["protocol"]);
    add_roc(roc, name, experiment["test"]["curves"]);
  }
  if (!has_folds) std::erase(table.front(), "AUC on the folds");
  page.table(table);
  if (roc.series.size() <= kMostCurves) page.figure(roc);
}

/// The cells are named BLOCKSxLAYERS, and come row by row.
HeatMap grid_map(const Json& cells) {
  HeatMap map{.title = "Test AUC",
              .row_label = "Blocks",
              .column_label = "Layers per block",
              .rows = {},
              .columns = {},
              .values = {},
              .decimals = 3};
  for (const auto& [name, scores] : cells.items()) {
    const std::string blocks = name.substr(0, name.find('x')), layers = name.substr(name.find('x') + 1);
    if (map.rows.empty() || map.rows.back() != blocks) {
      map.rows.push_back(blocks);
      map.values.emplace_back();
    }
    if (map.rows.size() == 1) map.columns.push_back(layers);
    map.values.back().push_back(scores["auc"]);
  }
  return map;
}

void add_comparisons(Page& page, const Json& results) {
  page.heading("Variants");
  page.paragraph(
      "R is a ResNet trunk, D a DenseNet trunk, SC is CBAM, and GA the GRU with attention. dscga follows the authors' "
      "code, and dscga-paper the paper's text. no-attention is ours: it takes the mean of the GRU's steps. In these "
      "tables, Acc, MCC and AUC are the mean test scores of single networks, with 95% intervals.");
  add_comparison(page, results, "variants");

  page.heading("Dense blocks by layers per block");
  page.paragraph("The paper found five blocks of four layers best; its values are not available.");
  add_comparison(page, results, "grid");
  page.figure(grid_map(results["seeds"]["grid"]));

  page.heading("Encodings");
  add_comparison(page, results, "encodings");

  page.heading("Classical models, and G+C content alone");
  add_comparison(page, results, "baselines");
}

void add_transfer(Page& page, const Json& results) {
  page.heading("Transfer to other human windows");
  const Json &transfer = results["transfer"], &paper = results["paper"]["transfer"];
  TextTable table = scores_table();
  add_scores(table, text("all ", transfer["all"]["count"], " windows"), "ours", transfer["all"], "the ensemble");
  add_scores(table, "", "paper", paper, paper["note"]);
  add_scores(table,
             text("the ", transfer["without_overlap"]["count"], " that overlap no training window (",
                  transfer["positives_without_overlap"], " positive)"),
             "ours", transfer["without_overlap"], "the ensemble");
  page.table(table);
}

Plot validation_curves(const std::string& name, const Json& networks, double gc_loss) {
  Plot plot{.title = name, .x = {"Epoch"}, .y = {"Validation loss"}};
  double last_epoch = 1;
  for (const auto& [job, network] : networks.items()) {
    Series curve{.name = job.substr(name.size() + 1), .x = {}, .y = numbers(network["validation_loss"])};
    curve.x.resize(curve.y.size());
    std::iota(curve.x.begin(), curve.x.end(), 1.0);
    last_epoch = std::max(last_epoch, static_cast<double>(curve.x.size()));
    plot.series.push_back(curve);
  }
  plot.series.push_back({.name = "G+C alone", .x = {1, last_epoch}, .y = {gc_loss, gc_loss}, .mark = Mark::kDashes});
  return plot;
}

void add_convergence(Page& page, const Json& convergence) {
  const auto percent = [](const Json& share, int decimals) {
    return share.is_number() ? cell(100 * share.get<double>(), decimals) + '%' : cell(share);
  };
  TextTable table{{"Network", "Epochs", "Late gain", "Lead over G+C", "Converged"}};
  Index converged = 0;
  for (const Json& networks : convergence["experiments"]) {
    for (const auto& [job, network] : networks.items()) {
      table.push_back({job, text(network["validation_loss"].size()), percent(network["late_gain"], 1),
                       percent(network["lead"], 1), network["converged"] ? "yes" : "NO"});
      converged += network["converged"] ? 1 : 0;
    }
  }
  page.heading(text("Convergence: ", converged, " of ", table.size() - 1, " networks"));
  page.paragraph(text(
      "A network has converged if its validation loss has levelled off, and it is not stuck. It has levelled off "
      "if its last tenth of epochs, or its last one, lowered the best loss by less than ",
      percent(convergence["most_late_gain"], 0), " (the late gain). It is not stuck if that loss is at least ",
      percent(convergence["least_lead"], 0), " below the ", cell(convergence["gc_loss"]),
      " of G+C content alone (the lead). A claim that rests on a network which has not converged cannot be told."));
  for (const auto& [name, networks] : convergence["experiments"].items())
    page.figure(validation_curves(name, networks, convergence["gc_loss"]));
  page.table(table);
}

}  // namespace

Page rna_paper_report(const Json& results) {
  const std::string budget = results["budget"];
  Page page("im5C-DSCGA reproduced (" + budget + " budget)");
  add_claims(
      page, results["claims"],
      "The paper is Jia, Qin and Lei 2023, and the data are those of Deepm5C (Hasan et al. 2022). " + scope_of(budget));
  add_stages(page, results["stages"]);
  add_independent_test(page, results);
  if (results.contains("cross_validation")) add_folds(page, results["cross_validation"]);
  add_comparisons(page, results);
  add_transfer(page, results);
  add_convergence(page, results["convergence"]);
  return page;
}

}  // namespace helixgrad::tools
