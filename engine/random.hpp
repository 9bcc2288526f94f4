#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>
#include <utility>

#include <helixgrad/engine/types.hpp>

namespace helixgrad {

/// A counter-based generator: draw n of a stream is a hash of the stream's key and n. Work that forks a stream of
/// its own, by name or number, gets the same values on any thread and in any order.
class Random {
 public:
  explicit Random(std::uint64_t seed) : key_(mix(seed + kGolden)) {}

  Random fork(std::uint64_t number) const { return Random(key_ ^ mix(number + kGolden)); }
  Random fork(std::string_view name) const {
    Random stream = *this;
    for (const char letter : name) stream = stream.fork(static_cast<unsigned char>(letter));
    return stream;
  }

  std::uint64_t bits() { return mix(key_ + ++counter_ * kGolden); }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  /// In [0, limit).
  Index below(Index limit) { return static_cast<Index>(uniform() * static_cast<double>(limit)); }

  /// Standard normal, by the Box-Muller transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// Fisher-Yates. std::shuffle would give another order with another standard library.
  template <class Items>
  void shuffle(Items& items) {
    for (Index last = std::ssize(items) - 1; last > 0; --last) std::swap(items[last], items[below(last + 1)]);
  }

  /// SplitMix64's finaliser: a bijection in which every input bit affects every output bit.
  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31U);
  }

 private:
  static constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15U;

  std::uint64_t key_;
  std::uint64_t counter_ = 0;
};

}  // namespace helixgrad
