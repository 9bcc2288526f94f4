#include <chrono>

#include <helixgrad/engine/reduce.hpp>
#include <helixgrad/engine/threads.hpp>
#include <helixgrad/models/codon/cross_validation.hpp>

namespace helixgrad::codon {

CrossValidationPlan::CrossValidationPlan(const Dataset& dataset, Index fold_count, double test_share,
                                         std::uint64_t seed) {
  const Split outer =
      hold_out(all_rows(dataset.data.genes.size()), dataset.strata(), test_share, Random(seed).fork("test"));
  if (outer.held_out.empty()) fail("too few separate genes to hold out a test set");
  test = outer.held_out;
  folds = helixgrad::folds(outer.training, dataset.strata(), fold_count, Random(seed).fork("folds"));
}

Confusion confusion_of(const Tensor& probabilities, std::span<const Index> labels) {
  return {probabilities.columns(), labels, argmax_rows(probabilities)};
}

std::vector<FoldResult> cross_validate(const Dataset& dataset, const CrossValidationPlan& plan,
                                       const TrainOptions& options, FunctionRef<void(Index, const Model&)> finished) {
  const LabelledGenes& data = dataset.data;
  const Genes test_genes = data.genes.picked(plan.test);
  std::vector<FoldResult> results(plan.folds.size());
  parallel_each(std::ssize(results), kHeavy, [&](Index fold) {
    const Split& split = plan.folds[fold];
    const auto start = std::chrono::steady_clock::now();
    const Model model = train(dataset, split, options);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    const Tensor probabilities = model.predict(test_genes);
    results[fold] = {confusion_of(model.predict(data.genes.picked(split.held_out)), pick(data.labels, split.held_out)),
                     confusion_of(probabilities, pick(data.labels, plan.test)), probabilities, model.record,
                     time.count()};
    finished(fold, model);
  });
  return results;
}

}  // namespace helixgrad::codon
