#include <helixgrad/autograd/ops.hpp>
#include <helixgrad/graph/record.hpp>
#include <helixgrad/models/evaluation/binary.hpp>
#include <helixgrad/models/rna/file.hpp>
#include <helixgrad/models/rna/imported.hpp>
#include <helixgrad/models/rna/overlap.hpp>
#include <helixgrad/models/rna/scanner.hpp>
#include <helixgrad/models/store/model_file.hpp>

#include "fixtures.hpp"

namespace helixgrad::test {
namespace {

rna::Windows windows_of(std::initializer_list<std::string> sequences) {
  rna::Windows windows{std::ssize(*sequences.begin())};
  for (const std::string& letters : sequences) windows.add(parse_bases(letters), windows.width / 2);
  return windows;
}

}  // namespace

TEST_CASE("the fast reading of letters agrees with the table, for every byte") {
  for (int byte = 0; byte < 256; ++byte) {
    std::string letters(40, 'g');
    std::array<Base, 40> bases{};
    letters[byte % 40] = static_cast<char>(byte);
    const bool plain = translate_plain_bases(letters, bases.data());
    CHECK(plain == (kBaseCodes[byte] < kUnknown));
    if (plain) CHECK(bases[byte % 40] == kBaseCodes[byte]);
  }
}

TEST_CASE("the encoding is one-hot, chemical property and density") {
  const rna::Windows windows = windows_of({"UCtAU", "gNGac"});
  CHECK(difference(encode(windows, all_rows(1), {}), Tensor({1, 5, 8}, {0, 0, 0, 1, 0, 0, 1, 1,        //
                                                                        0, 1, 0, 0, 0, 1, 0, 1 / 2.F,  //
                                                                        0, 0, 0, 1, 0, 0, 1, 2 / 3.F,  //
                                                                        1, 0, 0, 0, 1, 1, 1, 1 / 4.F,  //
                                                                        0, 0, 0, 1, 0, 0, 1, 3 / 5.F})) == 0);
  CHECK(difference(encode(windows, std::vector<Index>{1}, {.one_hot = false}),
                   Tensor({1, 5, 4}, {1, 0,       0,      1, /**/ 0, 0,       0,      0, /**/ 1, 0,
                                      0, 2 / 3.F, /**/ 1, 1, 1,      1 / 4.F, /**/ 0, 1, 0,      1 / 5.F})) == 0);
}

TEST_CASE("the networks have the published sizes") {
  const auto count = [](const char* name) {
    return rna::build_network(rna::architecture_named(name), Random(1))->parameters().trainable_count();
  };
  CHECK(count("dscga") == 8250248);
  CHECK(count("dscga-small") == 179874);
}

TEST_CASE("windows that share 20 bases form one group, even through a third") {
  const std::string text = "ACGGUCAUUGCAGGCUAACGUUAGCCAUGGAUCCGAUAGCUUAGGCAUCGAAUGC", gap(21, 'N');
  const rna::Windows windows = windows_of({text.substr(0, 25), text.substr(16, 25), text.substr(5, 25),
                                           text.substr(10, 25), "ACGU" + gap, "UUUU" + gap, "ACGU" + gap});
  CHECK(rna::overlap_groups(windows) == std::vector<Index>{0, 1, 0, 0, 4, 5, 4});
}

TEST_CASE("training finds a planted motif") {
  const rna::Model model = rna::train(planted_windows(600, 21, 1), {.epochs = 4});
  const rna::LabelledWindows test = planted_windows(400, 21, 2);
  CHECK(score_binary(model.predict(test.windows), test.labels).auc.value > 0.97);
  CHECK(model.calibration.negative_count() == model.record.validation_rows / 2);
}

TEST_CASE("guided attention adds its spread to the training loss, and changes nothing else") {
  const rna::LabelledWindows data = planted_windows(6, 41, 1);
  const Variable x(encode(data.windows, all_rows(6), {}));
  const auto loss = [&](const char* summary, bool training) {
    rna::Architecture architecture = rna::architecture_named("dscga-small");
    architecture.set({{"summary", summary}});
    const auto network = rna::build_network(architecture, Random(1));
    std::ranges::fill(network->parameters().tensors().at("attention.score.weight"), 0);  // all steps weigh the same
    Random noise(2);
    return network->loss(x, data.labels, {}, training ? Mode(noise) : Mode()).value().item();
  };
  // The squared distances of n even steps have the mean (n² - 1) / 3n², and here n is 20.
  CHECK(loss("guided-attention", true) - loss("attention-pooling", true) == doctest::Approx(399.0 / 1200));
  CHECK(loss("guided-attention", false) == loss("attention-pooling", false));
}

TEST_CASE("guided attention finds the centre of the window") {
  const rna::LabelledWindows data = planted_windows(600, 21, 1);
  rna::Architecture architecture = rna::architecture_named("dscga-small");
  architecture.set({{"summary", "guided-attention"}, {"layers", 1}, {"gru_units", 16}});
  const rna::Model model = rna::train(data, {.architecture = architecture, .epochs = 4});
  const Variable x(encode(planted_windows(50, 21, 2).windows, all_rows(50), {}));
  const Tensor weights = model.members()[0]->attention(x);  // [50, 10]
  Real central = 0;
  for (Index row = 0; row < 50; ++row) central += (weights.row(row)[4] + weights.row(row)[5]) / 50;
  CHECK(central > 0.5);  // even attention would give these two steps 0.2
}

TEST_CASE("a seed gives the same model bytes with 1, 2 and 3 threads, and a reloaded model predicts the same bytes") {
  const rna::LabelledWindows data = planted_windows(150, 41, 1);
  for (const char* name : {"compact", "dscga-small", "sliding"}) {
    rna::TrainOptions options{.architecture = rna::architecture_named(name), .members = 2, .epochs = 1, .batch = 70};
    const rna::Model model = with_threads(1, [&] { return rna::train(data, options); });
    const std::string bytes = serialize(to_file(model));
    const auto trained_bytes = [&] { return serialize(to_file(rna::train(data, options))); };
    for (const int threads : {2, 3}) CHECK((with_threads(threads, trained_bytes) == bytes));
    options.seed = 2;
    CHECK((trained_bytes() != bytes));

    const rna::Model reloaded = rna_model_from(parse_model_file(bytes, "model"));
    const std::vector<Real> all = model.predict(data.windows);
    CHECK(with_threads(3, [&] { return reloaded.predict(data.windows); }) == all);
    CHECK((serialize(to_file(reloaded)) == bytes));
    for (const Index row : {0, 77, 149}) CHECK(model.predict(data.windows.picked({&row, 1}))[0] == all[row]);
  }
}

TEST_CASE("an ensemble's probability is the mean of its members'") {
  const rna::Architecture architecture = rna::architecture_named("compact");
  const auto predict = [&](std::initializer_list<int> seeds) {
    std::vector<std::unique_ptr<Network>> members;
    for (const int seed : seeds) members.push_back(rna::build_network(architecture, Random(seed)));
    return rna::Model(architecture, kC, std::move(members)).predict(planted_windows(1, 41, 1).windows)[0];
  };
  CHECK(predict({1}) != predict({2}));
  CHECK(predict({1, 2}) == doctest::Approx((predict({1}) + predict({2})) / 2));
}

TEST_CASE("a sliding network's scan gives the very probabilities of its windows, at any width") {
  Random random(1);
  const std::vector<Base> bases = parse_bases(random_bases(1500, random));
  for (const Index width : {11, 41, 51, 201}) {
    rna::Architecture architecture = rna::architecture_named("sliding");
    architecture.window = width;
    if (width == 51) architecture.set({{"filters", 32}});
    rna::Members members;
    for (const int seed : {1, 2}) members.push_back(rna::build_network(architecture, Random(seed)));
    const rna::Model model(architecture, Motif::parse("DSN"), std::move(members));
    rna::Windows windows{width};
    std::vector<Real> scanned;
    for (const rna::Site& site : rna::scan(model, bases, true)) {
      windows.add(bases, site.position, site.reverse);
      scanned.push_back(site.probability);
    }
    CHECK(scanned.size() > 1000);
    CHECK(model.predict(windows) == scanned);
    const Tensor plain = model.ensemble().vote(encode(windows, all_rows(1), architecture.encoding)).value();
    CHECK(plain[1] == doctest::Approx(scanned[0]).epsilon(1e-4));
  }
}

TEST_CASE("a model checks its networks' output, and an architecture its settings") {
  rna::Architecture three = rna::architecture_named("sliding");
  three.classes = 3;
  rna::Members members;
  members.push_back(rna::build_network(three, Random(1)));
  CHECK_ERROR(rna::Model(rna::architecture_named("sliding"), kC, std::move(members)), "a logit for each class");
  CHECK_ERROR(three.set({{"gru_units", 3}}), "has no setting 'gru_units'");
  CHECK_ERROR(three.set({{"layers", true}}), "takes a whole number");
}

TEST_CASE("a stored model that lacks a setting gets its default, and one with an unknown setting is refused") {
  const rna::LabelledWindows data = planted_windows(40, 21, 1);
  const rna::Model model = rna::train(
      data, {.architecture = rna::architecture_named("sliding"), .validation = 0, .members = 1, .epochs = 1});
  ModelFile file = to_file(model);
  const std::size_t at = file.description.find("\"bin\":16,");
  file.description.erase(at, 9);
  CHECK(rna_model_from(file).predict(data.windows) == model.predict(data.windows));
  file.description.insert(at, "\"new\":1,");
  CHECK_ERROR(rna_model_from(file), "unknown setting 'new'");
}

TEST_CASE("one long chain of windows is cut into even folds, with no overlap across them") {
  Random random(1);
  const std::vector<Base> bases = parse_bases(random_bases(3000, random));
  std::vector<Index> centres = all_rows(740);
  random.shuffle(centres);
  rna::LabelledWindows data{{41}, {}};
  for (Index& centre : centres) {
    centre = 20 + 4 * centre;
    data.windows.add(bases, centre);
    data.labels.push_back(random.below(2));
  }
  for (const Split& split : rna::window_folds(data, 5, Random(1))) {
    CHECK(std::abs(std::ssize(split.held_out) - 148) < 30);
    CHECK(split.training.size() > 520);
    Index nearest = 3000;
    for (const Index a : split.training) {
      for (const Index b : split.held_out) nearest = std::min(nearest, std::abs(centres[a] - centres[b]));
    }
    CHECK(nearest > 21);
  }
}

TEST_CASE("average precision is scikit-learn's, with ties, however the rows are ranked") {
  const std::vector<Real> scores{0.9F, 0.8F, 0.8F, 0.7F, 0.6F, 0.5F, 0.1F};
  const std::vector<Index> labels{0, 1, 0, 1, 0, 1, 0};
  const double expected = (1.0 / 3 + 2.0 / 4 + 3.0 / 6) / 3;
  const std::vector<Cut> apart = ranking_apart({0.5F, 0.8F, 0.7F}, std::vector{0.1F, 0.9F, 0.8F, 0.6F});
  CHECK(average_precision(ranking(scores, labels)) == doctest::Approx(expected));
  CHECK(average_precision(apart) == doctest::Approx(expected));
  CHECK(area_under_roc(apart).value == doctest::Approx(area_under_roc(ranking(scores, labels)).value));
}

TEST_CASE("anyone's one-hot network becomes an RNA model, whatever its alphabet, axes and outputs") {
  const rna::Windows windows = planted_windows(5, 11, 1).windows;
  const Tensor weight = Tensor::normal({44, 3}, 0.3F, Random(1));
  // The network reads [batch, TGCA, 11]. Its logit for one window and column, by hand:
  const auto logit = [&](Index row, Index column) {
    Real sum = 0;
    for (Index i = 0; i < 11; ++i) sum += weight[3 * (11 * (3 - windows[row][i]) + i) + column];
    return sum;
  };
  const auto forward = [&](std::span<const Variable> x) {
    const Variable logits = linear(flatten(x[0]), weight);
    return std::vector{logits, sigmoid(slice(logits, 1, 2, 3))};
  };
  const graph::Graph graph =
      graph::record(forward, {{{"x", Tensor::zeros({1, 4, 11}), {graph::kBatch, "", ""}}}, {"logits", "p"}});
  const auto predict = [&](const rna::Declaration& declaration) {
    return rna_model_from(parse_model_file(serialize(to_file(rna::declare(graph, kC, declaration))))).predict(windows);
  };
  const auto of_sigmoid = predict({.alphabet = "TGCA", .output = "p"}),
             of_softmax = predict({.alphabet = "UGCA", .output = "logits", .column = 1});
  for (Index row = 0; row < 5; ++row) {
    CHECK(of_sigmoid[row] == doctest::Approx(1 / (1 + std::exp(-logit(row, 2)))).epsilon(1e-4));
    CHECK(of_softmax[row] ==
          doctest::Approx(std::exp(logit(row, 1)) /
                          (std::exp(logit(row, 0)) + std::exp(logit(row, 1)) + std::exp(logit(row, 2))))
              .epsilon(1e-4));
  }
  CHECK_ERROR(predict({}), "one must be named");
  CHECK_ERROR(predict({.output = "logits"}), "the column that means modified");
  CHECK_ERROR(predict({.channels_first = false, .output = "p"}), "expected one-hot windows");
  CHECK_ERROR(predict({.output = "logits", .column = 0, .kind = rna::OutputKind::kProbabilities}), "no probabilities");
}

}  // namespace helixgrad::test
