// Tests of whether groups of measurements differ. They follow SciPy and scikit-posthocs, ties included. A test that
// the data leave undefined, such as one on values that are all equal, gives NaN.
#pragma once

#include <vector>

namespace helixgrad::analysis {

using Sample = std::vector<double>;

struct Test {
  double statistic, p;
};

/// Of normality, for three values or more, by Royston's approximation.
Test shapiro_wilk(Sample values);

/// One-way analysis of variance, and η², the share of the variance that lies between the groups.
Test anova(const std::vector<Sample>& groups);
double eta_squared(const std::vector<Sample>& groups);

/// Of equal variances, about each group's median.
Test levene(const std::vector<Sample>& groups);

Test kruskal_wallis(const std::vector<Sample>& groups);

/// Dunn's two-sided p for each pair of groups, with Bonferroni's correction.
std::vector<Sample> dunn(const std::vector<Sample>& groups);

/// The chance that a value of `a` is above one of `b`, less the chance that it is below.
double rank_biserial(const Sample& a, const Sample& b);

}  // namespace helixgrad::analysis
