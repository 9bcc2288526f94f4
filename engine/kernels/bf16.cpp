// Products in bfloat16, for CPUs with AVX-512 BF16. Two neighbours along the depth share one 32-bit word, and one
// instruction multiplies both pairs and adds them to a float32 sum. So the product kernel runs as it is, on words,
// with half the depth. The rules at the top of level.cpp hold here too.
#include <helixgrad/engine/kernels/product.hpp>

namespace helixgrad::HELIXGRAD_LEVEL {
namespace {

/// Word j of each row holds its columns 2j and 2j + 1.
void pair_columns(Extent extent, Rows x, Rows words) {
  const Index width = extent.columns;
  for_rows({extent.rows, divide_up(width, 2)}, [=](Index i, auto at) {
    const auto load = [=](Index first) {
      return Part{first, first < width ? lesser(kLanes, width - first) : 0}.load(x[i]);
    };
    at.store(words[i], Vec(_mm512_cvtne2ps_pbh(load(2 * at.first + kLanes), load(2 * at.first))));
  });
}

/// Row i of the words holds rows 2i and 2i + 1.
void pair_rows(Extent extent, Rows x, Rows words) {
  using Halves = std::uint16_t __attribute__((vector_size(64)));
  Halves order{};
  for (int half = 0; half < 2 * kLanes; ++half) order[half] = half / 2 + half % 2 * kLanes;
  for_rows({divide_up(extent.rows, 2), extent.columns}, [=](Index i, auto at) {
    const Vec second = 2 * i + 1 < extent.rows ? at.load(x[2 * i + 1]) : Vec{};
    at.store(words[i],
             Vec(_mm512_permutexvar_epi16(__m512i(order), __m512i(_mm512_cvtne2ps_pbh(second, at.load(x[2 * i]))))));
  });
}

}  // namespace

extern constinit const Bf16Kernels kTable{product, pair_columns, pair_rows};

}  // namespace helixgrad::HELIXGRAD_LEVEL
