#include <nlohmann/json.hpp>

#include <helixgrad/tools/report/codon_sections.hpp>
#include <helixgrad/tools/report/papers.hpp>

namespace helixgrad::tools {
namespace {

constexpr const char* kControl = "LEAKAGE CONTROL: attention is given the true species";

void add_accuracy(Page& page, const Json& r, const Json& models) {
  TextTable table{{"Model", "Our accuracy", "Paper's accuracy", "Our minutes", "Paper's minutes", "What ran"}};
  for (const auto& [name, e] : models.items()) {
    const Json theirs = r["paper"].value(name, Json::object());
    std::string protocol = e["protocol"];
    for (const Json& line : e["notes"]) protocol += "; " + line.get<std::string>();
    table.push_back({name, cell(e["mean"]["accuracy"]), cell(theirs.value("accuracy", Json()), 4),
                     cell(e["seconds"].get<double>() / 60), cell(theirs.value("minutes", Json()), 2), protocol});
  }
  page.table(table);
  page.paragraph(
      "Our minutes add up every fold's training and scoring, each on one thread. The overfitting gap below is training "
      "less validation accuracy at the epoch that was kept; the paper gives 0.000 for ae-prbfn, no-gamma and mlp.");
  page.table(models_table(models));
  page.paragraph(
      "The paper's text has a label predictor choose each gene's attention, and our ae-prbfn row does that. The "
      "authors' released script gives the attention layer the true "
      "species, for test genes too. The leakage control does the same, so its score is not that of a usable "
      "classifier. We could not rerun the authors' own table, and "
      "could not check whether their comparison models saw its numeric Label column. Here, only columns named as "
      "codons are features.");
}

void add_published_scores(Page& page, const Json& published) {
  TextTable table{{"in the paper", "precision", "recall", "f1", "mcc"}};
  for (const auto& [row, scores] : published["scores"].items()) {
    table.push_back({row});
    for (const Json& score : scores) table.back().push_back(cell(score, 4));
  }
  page.table(table);
  page.paragraph("The paper's AUC is " + published["auc"].get<std::string>() +
                 ". Ours follow, over all folds' calls on the test set.");
}

HeatMap centroid_grid(const Json& grid, const std::string& model) {
  HeatMap map{model + ": test accuracy", "Gamma", "Centroids", {}, {}, {}, 3};
  for (const Index centroids : kGridCentroids) map.columns.push_back(text(centroids));
  for (const double gamma : kGridGammas) {
    map.rows.push_back(text(gamma));
    map.values.emplace_back();
    for (const Index centroids : kGridCentroids)
      map.values.back().push_back(grid[grid_name(model, centroids, gamma)]["mean"]["accuracy"]);
  }
  return map;
}

}  // namespace

Page codon_paper_report(const Json& r) {
  Page page("AE-PRBFN reproduced (" + r["budget"].get<std::string>() + " budget)");
  page.paragraph(
      "Shahzad et al. A stratified tenth of the genes is the test set, the rest is cut into folds, and each fold's "
      "model is scored on the test set. "
      "Isoforms, identical genes and, where headers name a cluster, orthologues stay on one side of every split. \"Not "
      "available\" marks a figure that we lack.");
  page.heading("Sequences, by the first check that they fail");
  page.table(r["attrition"]);
  page.table(r["paper"]["attrition"]);
  page.paragraph("Scores on other genes than the paper's are not directly comparable with its own.");

  page.heading("Accuracy and training time");
  Json models = r["models"];
  models["helixgrad's default"] = r["beyond"]["default"];
  models[kControl] = r["beyond"]["leakage-control"];
  add_accuracy(page, r, models);

  page.heading("Many genes at once");
  page.paragraph(
      "Not in the paper. One gene says little about close relatives, but the evidence of a pool adds up. Only species "
      "with that many test genes count at each size.");
  page.figure(pool_plot(models));

  page.heading("PCA and UMAP");
  page.paragraph(
      "In the paper, the first two components explain 56.9% and 17.5% for RSCU, and 28.04% together for frequencies.");
  add_projections(page, r["exploration"]);

  page.heading("Centroids by first gamma");
  page.paragraph("The first cell ran: " + r["grid"].front()["protocol"].get<std::string>() +
                 ". The others differ only in size. The paper's values are not available.");
  for (const std::string& model : kGridModels) page.figure(centroid_grid(r["grid"], model));

  page.heading("Attention, in the first fold's ae-prbfn");
  add_explanation(page, r["models"]["ae-prbfn"]["explanation"]);
  page.table(r["paper"]["top_codons"]);

  page.heading("Significance, among the paper's seven models");
  page.paragraph(std::string(kFoldsCaveat) +
                 " The paper gives Dunn's p below 0.05 for ae-prbfn against every model but no-gamma (0.106); its "
                 "other values are not available.");
  for (const TextTable& table : statistics_tables(r["statistics"])) page.table(table);

  for (const auto& [name, results] : r["models"].items()) {
    page.heading("Per species: " + name);
    add_published_scores(page, r["paper"][name]);
    add_cross_validation(page, name, results);
  }
  return page;
}

}  // namespace helixgrad::tools
