#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <helixgrad/engine/error.hpp>
#include <helixgrad/models/evaluation/binary.hpp>
#include <helixgrad/models/evaluation/confusion.hpp>

namespace helixgrad {
namespace {

constexpr double kZ = 1.959963984540054;  // the normal distribution's 97.5th percentile

Estimate within(double value, double variance, double least) {
  const double margin = kZ * std::sqrt(variance);
  return {value, std::max(value - margin, least), std::min(value + margin, 1.0)};
}

Estimate proportion(double p, double count) {
  const double pull = kZ * kZ / count;
  const double centre = (p + pull / 2) / (1 + pull);
  const double margin = kZ * std::sqrt((p * (1 - p) + pull / 4) / count) / (1 + pull);
  return {p, std::max(centre - margin, 0.0), std::min(centre + margin, 1.0)};
}

/// MCC ignores the total, so its variance is Σ count (∂MCC/∂count)² over the four cells.
Estimate correlation(const Confusion& confusion) {
  constexpr double kStep = 1e-3;
  double variance = 0;
  for (int cell = 0; cell < 4; ++cell) {
    auto counts = confusion.counts();
    const double count = std::exchange(counts[cell / 2][cell % 2], counts[cell / 2][cell % 2] + kStep);
    variance += count * std::pow((Confusion(counts).mcc() - confusion.mcc()) / kStep, 2);
  }
  return within(confusion.mcc(), variance, -1);
}

}  // namespace

std::vector<Cut> ranking(std::span<const Real> scores, std::span<const Index> labels) {
  if (scores.size() != labels.size()) fail("got ", labels.size(), " labels for ", scores.size(), " scores");
  std::vector<std::pair<Real, bool>> rows;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (std::isnan(scores[i])) fail("score ", i + 1, " is not a number");
    rows.emplace_back(scores[i], labels[i] == 1);
  }
  std::ranges::sort(rows, std::greater{});
  std::vector<Cut> cuts{{0, 0}};
  Cut cut = cuts.front();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ++(rows[i].second ? cut.positives : cut.negatives);
    if (i + 1 == rows.size() || rows[i + 1].first != rows[i].first) cuts.push_back(cut);
  }
  return cuts;
}

Estimate area_under_roc(std::span<const Cut> cuts) {
  const auto [positives, negatives] = cuts.back();
  if (positives == 0 || negatives == 0) fail("scoring needs both positive and negative rows");
  // Each row's share of the other class that it is rightly ranked against: the mean is the area.
  double area = 0, positive_squares = 0, negative_squares = 0;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const Cut above = cuts[i - 1], here = cuts[i];
    const double of_positive = 1 - (above.negatives + here.negatives) / (2 * negatives);
    const double of_negative = (above.positives + here.positives) / (2 * positives);
    area += (here.positives - above.positives) * of_positive / positives;
    positive_squares += (here.positives - above.positives) * of_positive * of_positive;
    negative_squares += (here.negatives - above.negatives) * of_negative * of_negative;
  }
  const auto spread = [area](double squares, double count) {
    return std::max(squares / count - area * area, 0.0) / std::max(count - 1, 1.0);
  };
  return within(area, spread(positive_squares, positives) + spread(negative_squares, negatives), 0);
}

BinaryScores score_binary(std::span<const Real> probabilities, std::span<const Index> labels) {
  const Estimate auc = area_under_roc(ranking(probabilities, labels));
  std::vector<Index> calls(probabilities.size());
  std::ranges::transform(probabilities, calls.begin(), [](Real p) { return static_cast<Index>(p > 0.5F); });
  const Confusion confusion(2, labels, calls);
  return {std::ssize(labels),
          proportion(confusion.scores(1).recall, confusion.support(1)),
          proportion(confusion.scores(0).recall, confusion.support(0)),
          proportion(confusion.accuracy(), confusion.total()),
          correlation(confusion),
          auc};
}

}  // namespace helixgrad
