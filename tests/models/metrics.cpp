#include <helixgrad/models/evaluation/binary.hpp>
#include <helixgrad/models/evaluation/confusion.hpp>

#include "../support.hpp"

namespace helixgrad::test {

TEST_CASE("binary scores match a case worked out from their definitions") {
  const std::vector<Real> scores{0.9F, 0.7F, 0.7F, 0.5F, 0.7F, 0.5F, 0.2F, 0.1F, 0.1F};
  const std::vector<Index> labels{1, 1, 1, 1, 0, 0, 0, 0, 0};
  const BinaryScores s = score_binary(scores, labels);
  CHECK(s.sensitivity.value == 0.75);  // 0.5 itself is negative
  CHECK(s.specificity.value == 0.8);
  CHECK(s.accuracy.value == doctest::Approx(7.0 / 9));
  CHECK(s.mcc.value == doctest::Approx(11.0 / 20));
  CHECK(s.auc.value == doctest::Approx(17.5 / 20));
  CHECK(s.sensitivity.low == doctest::Approx(0.300642));
  CHECK(s.sensitivity.high == doctest::Approx(0.954413));
  CHECK_ERROR(score_binary(scores, std::vector<Index>(9, 1)), "both positive and negative");
}

TEST_CASE("the AUC is the share of rightly ordered pairs, with ties counting half") {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<Real> scores;
    std::vector<Index> labels;
    for (Index row = 0; row < 60; ++row) {
      labels.push_back(row % 3 == 0 ? 1 : 0);
      scores.push_back(static_cast<Real>(random.below(seed + 1)));
    }
    double right = 0;
    for (Index i = 0; i < 60; ++i) {
      for (Index j = 0; j < 60; ++j)
        right += labels[i] > labels[j] ? (scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j]) : 0;
    }
    CHECK(area_under_roc(ranking(scores, labels)).value == doctest::Approx(right / (20 * 40)));
  }
}

TEST_CASE("the 95% intervals cover the truth about 95% of the time") {
  // Scores are normal with means one deviation either side of the threshold.
  const double accuracy = 0.841345, auc = 0.921350;
  Random random(1);
  std::array<int, 3> covered{};
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<Real> scores;
    std::vector<Index> labels;
    for (Index row = 0; row < 400; ++row) {
      labels.push_back(row % 2);
      scores.push_back(static_cast<Real>(0.5 + (row % 2 == 1 ? 1 : -1) + random.normal()));
    }
    const BinaryScores s = score_binary(scores, labels);
    const auto covers = [](Estimate e, double truth) { return static_cast<int>(e.low < truth && truth < e.high); };
    covered = {covered[0] + covers(s.accuracy, accuracy), covered[1] + covers(s.mcc, 2 * accuracy - 1),
               covered[2] + covers(s.auc, auc)};
  }
  for (const int count : covered) CHECK(std::abs(count - 950) < 25);
}

}  // namespace helixgrad::test
