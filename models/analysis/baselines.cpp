#include <helixgrad/models/analysis/baselines.hpp>

namespace helixgrad::analysis {

std::unique_ptr<Classifier> learn(const Lesson& lesson) {
  const ClassifierSettings& s = lesson.settings;
  if (s.family == Family::kRadial || s.family == Family::kPerceptron) return learn_network(lesson);

  std::vector<Index> rows = lesson.split.training;
  if (s.family == Family::kSupportVectors && std::ssize(rows) > kMostSvmRows) {
    const double left_out = 1 - static_cast<double>(kMostSvmRows) / static_cast<double>(rows.size());
    rows =
        hold_out(rows, {lesson.examples.labels, all_rows(std::ssize(lesson.examples.labels))}, left_out, lesson.random)
            .training;
    lesson.record.notes.push_back(text("the SVM was trained on a sample of ", rows.size(), " of the ",
                                       lesson.split.training.size(), " training rows"));
  }
  const Tensor x = lesson.examples.features(rows);
  const std::vector<Index> labels = pick(lesson.examples.labels, rows);
  if (s.family == Family::kForest) return load_classifier(s, grow_forest(s, x, labels, lesson.random));
  if (s.family == Family::kBoosting) return load_classifier(s, boost_stumps(s, x, labels));
  return load_classifier(s, fit_support_vectors(s, x, labels));
}

}  // namespace helixgrad::analysis
