#pragma once

#include <helixgrad/models/codon/cross_validation.hpp>

namespace helixgrad::analysis {

/// NOT A CLASSIFIER. Trains and scores the paper's network with each row's true species choosing its attention,
/// test rows included, to show what that leak alone does to accuracy. No model comes out, so none can be saved.
codon::FoldResult leakage_control(const codon::Dataset& dataset, const Split& split, std::span<const Index> test,
                                  const codon::TrainOptions& options);

}  // namespace helixgrad::analysis
