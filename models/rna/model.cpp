#include <helixgrad/models/rna/model.hpp>

namespace helixgrad::rna {
namespace {

std::vector<const Network*> pointers(const std::vector<std::unique_ptr<Network>>& members) {
  std::vector<const Network*> result(members.size());
  std::ranges::transform(members, result.begin(), [](const auto& member) { return member.get(); });
  return result;
}

}  // namespace

Model::Model(Architecture architecture, Base centre, std::vector<std::unique_ptr<Network>> members, Precision precision)
    : architecture_(std::move(architecture)),
      centre_(centre),
      members_(std::move(members)),
      predictor_(pointers(members_), Tensor::zeros({1, architecture_.window, architecture_.encoding.features()}),
                 precision) {}

std::vector<Real> Model::predict(const Windows& windows) const {
  if (windows.width != architecture_.window)
    fail("got windows of ", windows.width, " bases, expected ", architecture_.window);
  const Tensor both = predictor_.probabilities(
      windows.size(), [&](Index begin, Index end) { return encode(windows, begin, end, architecture_.encoding); });
  std::vector<Real> modified(windows.size());
  for (Index row = 0; row < windows.size(); ++row) modified[row] = both[2 * row + 1];
  return modified;
}

}  // namespace helixgrad::rna
