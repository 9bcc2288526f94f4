#pragma once

#include <string>

#include <helixgrad/models/codon/train.hpp>
#include <helixgrad/tools/commands/common.hpp>
#include <helixgrad/tools/io/gene_files.hpp>

namespace helixgrad::tools {

/// The options of the `codon` commands.
struct CodonArguments {
  GeneFiles files{};
  codon::TrainOptions training{};
  std::string stats{}, splits_out{};
  bool rscu = false;
  std::string pool{};  ///< "file", "contig", or empty for a call per gene
  Index foreign = 5;
  Index folds = 10;
  double test = 0.1;
  std::vector<std::string> compared{"ae-prbfn", "no-attention", "mlp", "svm", "forest", "logistic"};
  Index top = 10, sample = 10000;

  /// `training`, with the seed, the genetic code, and a learner for every family.
  codon::TrainOptions options(const Common& common) const;
};

void codon_compare(const Common& common, const CodonArguments& arguments);
void codon_explore(const Common& common, const CodonArguments& arguments);
void codon_count(const Common& common, const CodonArguments& arguments);
void codon_train(const Common& common, const CodonArguments& arguments);
void codon_cv(const Common& common, const CodonArguments& arguments);
void codon_evaluate(const Common& common, const CodonArguments& arguments);
void codon_predict(const Common& common, const CodonArguments& arguments);
void codon_explain(const Common& common, const CodonArguments& arguments);

}  // namespace helixgrad::tools
