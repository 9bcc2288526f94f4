#include <array>
#include <cstring>
#include <numeric>

#include <helixgrad/engine/threads.hpp>
#include <helixgrad/models/rna/encoding.hpp>

namespace helixgrad::rna {
namespace {

constexpr Index kMostFeatures = 8;

// One-hot and NCP for A, C, G, U and unknown.
constexpr std::array<std::array<Real, kMostFeatures>, 5> kFixedFeatures{{
    {1, 0, 0, 0, /**/ 1, 1, 1},
    {0, 1, 0, 0, /**/ 0, 1, 0},
    {0, 0, 1, 0, /**/ 1, 0, 0},
    {0, 0, 0, 1, /**/ 0, 0, 1},
    {},
}};

void encode_window(std::span<const Base> window, Encoding encoding, Real* out) {
  const Index first = encoding.one_hot ? 0 : 4, features = encoding.features();
  std::array<int, 5> seen{};
  for (int position = 0; position < std::ssize(window); ++position, out += features) {
    const Base base = window[position];
    if (features == kMostFeatures) {
      std::memcpy(out, kFixedFeatures[base].data(), sizeof kFixedFeatures[base]);  // a known size is two moves
    } else {
      std::copy_n(&kFixedFeatures[base][first], features, out);
    }
    seen[base] += static_cast<int>(base != kUnknown);
    if (encoding.density) out[features - 1] = static_cast<Real>(seen[base]) / static_cast<Real>(position + 1);
  }
}

}  // namespace

Tensor encode(const Windows& windows, std::span<const Index> rows, Encoding encoding) {
  Tensor x = Tensor::empty({std::ssize(rows), windows.width, encoding.features()});
  const Index size = windows.width * encoding.features();
  parallel_each(std::ssize(rows), 2 * size, [&](Index i) { encode_window(windows[rows[i]], encoding, &x[i * size]); });
  return x;
}

Tensor encode(const Windows& windows, Index begin, Index end, Encoding encoding) {
  PoolVector<Index> rows(end - begin);
  std::iota(rows.begin(), rows.end(), begin);
  return encode(windows, rows, encoding);
}

}  // namespace helixgrad::rna
