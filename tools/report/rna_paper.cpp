#include <nlohmann/json.hpp>

#include <helixgrad/tools/report/figures.hpp>
#include <helixgrad/tools/report/papers.hpp>

namespace helixgrad::tools {
namespace {

constexpr std::array kMeasures{"sensitivity", "specificity", "accuracy", "mcc", "auc"};

TextTable scores_table() { return {{"", "", "Sn", "Sp", "Acc", "MCC", "AUC", "What ran"}}; }

/// Our row, then the paper's if `paper` is not null.
void add_rows(TextTable& table, const std::string& title, const Json& ours, const std::string& protocol,
              const Json& paper) {
  const auto add = [&](const std::string& first, const char* source, const Json& scores, const std::string& last) {
    table.push_back({first, source});
    for (const char* measure : kMeasures) table.back().push_back(cell(scores.value(measure, Json())));
    table.back().push_back(last);
  };
  if (!ours.is_null()) add(title, "ours", ours, protocol);
  if (!paper.is_null()) add(ours.is_null() ? title : "", "paper", paper, paper.value("note", ""));
}

/// A table of the folds' means, a table of the test set, and the test set's ROC curves.
void add_ablation(Page& page, const Json& experiments, const Json& paper, const std::string& title) {
  TextTable table{{"", "Folds: Acc", "MCC", "AUC", "Test: Sn", "Sp", "Acc", "MCC", "AUC",
                   "Paper's test Acc / MCC / AUC", "What ran"}};
  Plot roc = roc_plot(title + ": independent test");
  for (const auto& [name, e] : experiments.items()) {
    table.push_back({name, cell(e["mean"]["accuracy"]), cell(e["mean"]["mcc"]), cell(e["mean"]["auc"])});
    for (const char* measure : kMeasures) table.back().push_back(cell(e["test"][measure]));
    const Json theirs = paper.value(name, Json::object());
    table.back().push_back(theirs.contains("auc")
                               ? text(cell(theirs["accuracy"]), " / ", cell(theirs["mcc"]), " / ", cell(theirs["auc"]))
                               : theirs.value("note", "not available"));
    table.back().push_back(e["protocol"]);
    add_roc(roc, name, e["test"]["curves"]);
  }
  page.table(table);
  if (experiments.size() <= 8) page.figure(roc);
}

HeatMap grid_map(const Json& grid, const char* measure, const char* title) {
  HeatMap map{title, "Blocks", "Layers per block", {}, {}, {}, 3};
  for (const auto& [name, e] : grid.items()) {  // named BLOCKSxLAYERS
    if (map.rows.empty() || map.rows.back() != name.substr(0, 1))
      map.rows.push_back(name.substr(0, 1)), map.values.emplace_back();
    if (map.rows.size() == 1) map.columns.push_back(name.substr(2));
    map.values.back().push_back(e["mean"][measure]);
  }
  return map;
}

}  // namespace

/// The variants' figures follow from the differences that the paper's text states.
Json rna_paper_figures() {
  const auto scores = [](double accuracy, double mcc, double auc) {
    return Json{{"accuracy", accuracy}, {"mcc", mcc}, {"auc", auc}};
  };
  Json main = scores(0.859, 0.721, 0.926), near_chance{{"note", "Acc and AUC about 0.5"}};
  main.update({{"sensitivity", 0.810},
               {"specificity", 0.908},
               {"note", "3 networks, stopped early on the rows that they then scored"}});
  return {{"dscga", main},
          {"all", main},
          {"rsc", scores(0.770, 0.554, 0.848)},
          {"rga", scores(0.759, 0.529, 0.842)},
          {"dsc", scores(0.852, 0.705, 0.921)},
          {"dga", scores(0.844, 0.696, 0.919)},
          {"forest", near_chance},
          {"logistic", near_chance},
          {"adaboost", near_chance},
          {"deepm5c", scores(0.852, 0.691, 0.938)},
          {"transfer",
           {{"sensitivity", 0.917},
            {"specificity", 0.592},
            {"accuracy", 0.754},
            {"mcc", 0.538},
            {"note", "its negatives may differ from ours"}}}};
}

Page rna_paper_report(const Json& r) {
  const Json& paper = r["paper"];
  Page page("im5C-DSCGA reproduced (" + r["budget"].get<std::string>() + " budget)");
  page.paragraph(
      "Jia, Qin and Lei 2023, on the Deepm5C data of Hasan et al. 2022. Windows are called above probability 0.5. No "
      "row that is scored here chose an epoch. "
      "\"Not available\" marks a figure that our copy of the paper lacks.");
  if (r["budget"] == "quick")
    page.paragraph(
        "The quick budget trains narrow networks for a few epochs, so its figures are lower than the full protocol's, "
        "and small differences between its rows are noise. "
        "Networks with a GRU learn positions late, so here the variants' order shows how fast they learn, not how "
        "well.");

  page.heading("Cross-validation");
  page.paragraph(
      "Most of the benchmark's windows overlap another. Random folds, as in the paper, put such windows on both sides; "
      "grouped folds do not.");
  TextTable table = scores_table();
  for (const auto& [name, e] : r["cross_validation"].items())
    add_rows(table, name + " folds, mean", e["mean"], e["protocol"], name == "random" ? Json::object() : Json());
  page.table(table);
  for (const auto& [name, e] : r["cross_validation"].items()) page.figure(folds_roc("ROC, " + name + " folds", e));

  page.heading("Independent test");
  page.paragraph(
      "The authors' script averages networks trained on all training rows; the paper's first figure averages the "
      "folds' networks. Both are given.");
  table = scores_table();
  Plot roc = roc_plot("Independent test");
  for (const auto& [title, e] : {std::pair("trained on all rows", &r["independent"]["all_rows"]),
                                 {"the folds' networks", &r["independent"]["fold_models"]},
                                 {"G+C alone", &r["baselines"]["gc"]}}) {
    add_rows(table, title, (*e)["test"], (*e)["protocol"], table.size() == 1 ? paper["dscga"] : Json());
    add_roc(roc, title, (*e)["test"]["curves"]);
  }
  add_rows(table, "Deepm5C", {}, "", paper["deepm5c"]);
  page.table(table);
  page.figure(roc);

  page.heading("Variants");
  page.paragraph(
      "R: ResNet trunk. D: DenseNet trunk. SC: CBAM. GA: GRU and attention. dscga follows the authors' code, and "
      "dscga-paper the paper's text. The paper's figures for the folds are not available.");
  add_ablation(page, r["variants"], paper, "Variants");

  page.heading("Dense blocks by layers per block");
  page.paragraph("The paper found five blocks of four layers best; its values are not available.");
  page.figure(grid_map(r["grid"], "accuracy", "Accuracy on the folds"));
  page.figure(grid_map(r["grid"], "auc", "AUC on the folds"));
  add_ablation(page, r["grid"], paper, "Grid");

  page.heading("Encodings");
  add_ablation(page, r["encodings"], paper, "Encodings");

  page.heading("Classical models, and G+C content alone");
  add_ablation(page, r["baselines"], paper, "Baselines");

  page.heading("Transfer to other human windows");
  table = scores_table();
  const Json &all = r["transfer"]["all"], &unseen = r["transfer"]["without_overlap"];
  add_rows(table, text("all ", all["count"], " windows"), all, r["independent"]["all_rows"]["protocol"],
           paper["transfer"]);
  add_rows(table,
           text("the ", unseen["count"], " that overlap no training window (",
                r["transfer"]["positives_without_overlap"], " positive)"),
           unseen, "the same networks", {});
  page.table(table);
  return page;
}

}  // namespace helixgrad::tools
