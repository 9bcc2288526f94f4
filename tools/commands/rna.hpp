#pragma once

#include <string>
#include <vector>

#include <helixgrad/models/rna/train.hpp>
#include <helixgrad/tools/commands/common.hpp>
#include <helixgrad/tools/io/window_files.hpp>

namespace helixgrad::tools {

/// The options of the `rna` commands.
struct RnaArguments {
  LabelledFiles labelled;
  std::vector<std::string> files;
  Index window = 0;
  std::string architecture;
  rna::TrainOptions training;
};

void rna_train(const Common& common, const RnaArguments& arguments);
void rna_evaluate(const Common& common, const RnaArguments& arguments);
void rna_predict(const Common& common, const RnaArguments& arguments);

}  // namespace helixgrad::tools
