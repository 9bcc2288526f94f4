#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/normal.hpp>

#include <helixgrad/models/analysis/statistics.hpp>

namespace helixgrad::analysis {
namespace {

namespace math = boost::math;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

double count_of(const Sample& values) { return static_cast<double>(values.size()); }

/// Taken about the first value, so that equal values have exactly that mean.
double mean_of(const Sample& values) {
  double offset = 0;
  for (const double value : values) offset += value - values.front();
  return values.front() + offset / count_of(values);
}

double scatter_of(const Sample& values) {
  const double mean = mean_of(values);
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{},
                               [=](double v) { return (v - mean) * (v - mean); });
}

Sample pooled(const std::vector<Sample>& groups) {
  Sample all;
  for (const Sample& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

/// Each value's rank among all groups; tied values share their mean rank.
std::vector<Sample> ranked(std::vector<Sample> groups) {
  Sample all = pooled(groups);
  std::ranges::sort(all);
  for (Sample& group : groups) {
    for (double& value : group) {
      const auto [first, last] = std::equal_range(all.begin(), all.end(), value);
      value = static_cast<double>((first - all.begin()) + (last - all.begin()) + 1) / 2;
    }
  }
  return groups;
}

template <class Distribution>
Test upper_tail(double statistic, const Distribution& distribution) {
  if (!std::isfinite(statistic)) return {statistic, std::isnan(statistic) ? kNan : statistic > 0 ? 0.0 : 1.0};
  return {statistic, math::cdf(math::complement(distribution, statistic))};
}

double polynomial(double x, std::initializer_list<double> rising) {
  return std::accumulate(std::rbegin(rising), std::rend(rising), 0.0,
                         [=](double total, double c) { return total * x + c; });
}

/// The weights of the order statistics, from the largest down to the middle (Royston 1992).
Sample shapiro_weights(std::size_t size) {
  if (size == 3) return {std::sqrt(0.5)};
  const auto n = static_cast<double>(size);
  Sample m(size / 2);
  for (std::size_t i = 0; i < m.size(); ++i)
    m[i] = -math::quantile(math::normal(), (static_cast<double>(i) + 0.625) / (n + 0.25));
  const double squares = 2 * std::inner_product(m.begin(), m.end(), m.begin(), 0.0), u = 1 / std::sqrt(n);
  Sample a{m[0] / std::sqrt(squares) + polynomial(u, {0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056})};
  if (size > 5)
    a.push_back(m[1] / std::sqrt(squares) + polynomial(u, {0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633}));
  const double scale = std::sqrt((squares - 2 * std::inner_product(a.begin(), a.end(), m.begin(), 0.0, std::plus{},
                                                                   [](double, double v) { return v * v; })) /
                                 (1 - 2 * std::inner_product(a.begin(), a.end(), a.begin(), 0.0)));
  while (a.size() < m.size()) a.push_back(m[a.size()] / scale);
  return a;
}

}  // namespace

Test shapiro_wilk(Sample values) {
  if (values.size() < 3 || scatter_of(values) == 0) return {kNan, kNan};
  std::ranges::sort(values);
  const Sample weights = shapiro_weights(values.size());
  double spread = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) spread += weights[i] * (values[values.size() - 1 - i] - values[i]);
  const double w = std::min(spread * spread / scatter_of(values), 1.0), n = count_of(values), y = std::log(1 - w);
  if (values.size() == 3) return {w, std::max(6 / std::numbers::pi * std::asin(std::sqrt(w)) - 2, 0.0)};
  const double z =
      values.size() <= 11
          ? (-std::log(polynomial(n, {-2.273, 0.459}) - y) - polynomial(n, {0.544, -0.39978, 0.025054, -6.714e-4})) /
                std::exp(polynomial(n, {1.3822, -0.77857, 0.062767, -0.0020322}))
          : (y - polynomial(std::log(n), {-1.5861, -0.31082, -0.083751, 0.0038915})) /
                std::exp(polynomial(std::log(n), {-0.4803, -0.082676, 0.0030302}));
  return {w, upper_tail(z, math::normal()).p};
}

double eta_squared(const std::vector<Sample>& groups) {
  double within = 0;
  for (const Sample& group : groups) within += scatter_of(group);
  return std::max(1 - within / scatter_of(pooled(groups)), 0.0);
}

Test anova(const std::vector<Sample>& groups) {
  const double between = static_cast<double>(groups.size()) - 1, within = count_of(pooled(groups)) - between - 1;
  if (between < 1 || within < 1) return {kNan, kNan};
  const double share = eta_squared(groups);
  return upper_tail(share / between / ((1 - share) / within), math::fisher_f(between, within));
}

Test levene(const std::vector<Sample>& groups) {
  std::vector<Sample> distances = groups;
  for (Sample& group : distances) {
    std::ranges::sort(group);
    const double median = (group[(group.size() - 1) / 2] + group[group.size() / 2]) / 2;
    for (double& value : group) value = std::abs(value - median);
  }
  return anova(distances);
}

/// H is (N - 1) η² of the ranks, which corrects for ties by itself.
Test kruskal_wallis(const std::vector<Sample>& groups) {
  if (groups.size() < 2) return {kNan, kNan};
  return upper_tail((count_of(pooled(groups)) - 1) * eta_squared(ranked(groups)),
                    math::chi_squared(static_cast<double>(groups.size()) - 1));
}

std::vector<Sample> dunn(const std::vector<Sample>& groups) {
  const std::vector<Sample> ranks = ranked(groups);
  const Sample all = pooled(ranks);
  const double variance = scatter_of(all) / (count_of(all) - 1),
               pairs = static_cast<double>(groups.size() * (groups.size() - 1)) / 2;
  std::vector<Sample> p(groups.size(), Sample(groups.size(), 1));
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double z = std::abs(mean_of(ranks[i]) - mean_of(ranks[j])) /
                       std::sqrt(variance * (1 / count_of(ranks[i]) + 1 / count_of(ranks[j])));
      p[i][j] = p[j][i] = std::min(2 * pairs * upper_tail(z, math::normal()).p, 1.0);
    }
  }
  return p;
}

double rank_biserial(const Sample& a, const Sample& b) {
  const std::vector<Sample> ranks = ranked({a, b});
  return 2 * (mean_of(ranks[0]) - mean_of(ranks[1])) / (count_of(a) + count_of(b));
}

}  // namespace helixgrad::analysis
