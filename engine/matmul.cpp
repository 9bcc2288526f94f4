#include <algorithm>

#include <helixgrad/engine/dispatch.hpp>
#include <helixgrad/engine/elementwise.hpp>
#include <helixgrad/engine/matmul.hpp>
#include <helixgrad/engine/reduce.hpp>
#include <helixgrad/engine/threads.hpp>

namespace helixgrad {
namespace {

// A block of a (rows by depth) and one panel of b share the second-level cache.
constexpr Index kBlockRows = 180;
constexpr Index kTileHeights = 30;  // the usual tile heights divide it
constexpr Index kBlockDepth = 512;
constexpr Index kNearStride = 256;     // rows this close together are read as fast as packed ones
constexpr Index kFewRows = 12;         // a product this short reads b only once or twice
constexpr Index kSmallResult = 65536;  // a result that threads cannot share out, so they split the sum instead

/// The length of equal parts of `total`, none longer than `most`.
Index even_part(Index total, Index most) {
  return std::max<Index>(1, divide_up(total, std::max<Index>(1, divide_up(total, most))));
}

}  // namespace

Panels pack(const Matrix& b) {
  const Kernels& k = kernels();
  const Index width = std::min(k.panel, round_up(b.columns, k.lanes)), count = divide_up(b.columns, k.panel);
  const Tensor storage = Tensor::empty({count, b.rows, width});
  constexpr Index kBand = 32;  // rows of b that go to every panel while they are in cache
  const Index bands = divide_up(b.rows, kBand);
  const bool by_rows = b.column_stride == 1;
  parallel_each(count * bands, 2 * kBand * width, [&](Index item) {
    const Index panel = by_rows ? item % count : item / bands, top = (by_rows ? item / count : item % bands) * kBand;
    const Matrix part = b.row_range(top, std::min(kBand, b.rows - top))
                            .column_range(panel * width, std::min(width, b.columns - panel * width));
    const Rows to{&storage[(panel * b.rows + top) * width], width};
    if (by_rows) {
      k.map(Unary::kIdentity, {part.rows, part.columns}, {part.data, part.row_stride}, {to});
    } else {
      k.transpose({part.columns, part.rows}, {part.data, part.column_stride}, to);
    }
  });
  return {storage, storage.data(), b.rows, b.columns, width, b.rows * width};
}

Panels panels_of(const Matrix& b, Index rows) {
  if (b.column_stride != 1 || (b.row_stride > kNearStride && rows > kFewRows)) return pack(b);
  return {{}, b.data, b.rows, b.columns, b.row_stride, kernels().panel};
}

void multiply(const Matrix& a, const Panels& b, Target c, const Real* bias) {
  const Kernels& k = kernels();
  const Index panels = divide_up(b.columns, k.panel), depth = even_part(a.columns, kBlockDepth);
  const Index height = round_up(even_part(a.rows, kBlockRows), kTileHeights);
  const Index cost = product_cost(std::min(height, a.rows) * std::min(k.panel, b.columns) * (a.columns + 8));
  parallel_for(divide_up(a.rows, height) * panels, cost, [&](Index begin, Index end) {
    for (Index item = begin, count = 0; item < end; item += count) {  // `count` panels of one block of rows
      const Index row = item / panels * height, panel = item % panels, column = panel * k.panel;
      count = std::min(end - item, panels - panel);
      Product block{.rows = std::min(height, a.rows - row),
                    .columns = std::min(count * k.panel, b.columns - column),
                    .depth = 0,
                    .a = a.data + row * a.row_stride,
                    .a_row = a.row_stride,
                    .a_step = a.column_stride,
                    .b = b.data + panel * b.panel_stride,
                    .b_step = b.step,
                    .b_panel = b.panel_stride,
                    .c = {{c.rows[row] + column, c.rows.stride}, c.accumulate},
                    .bias = bias != nullptr ? bias + column : nullptr};
      Index left = a.columns;
      do {
        block.depth = std::min(depth, left);
        k.product(block);
        block.a += block.depth * block.a_step;
        block.b += block.depth * block.b_step;
        block.c.accumulate = true;
        block.bias = nullptr;
      } while ((left -= depth) > 0);
    }
  });
}

void multiply_transposed(const Matrix& a, const Matrix& b, Target c) {
  const Index size = a.columns * b.columns;
  const auto add_rows = [&](Index begin, Index end, Index band, Target total) {
    do {
      const Index rows = std::min(band, end - begin);
      multiply(a.row_range(begin, rows).transposed(), panels_of(b.row_range(begin, rows), a.columns), total);
      total.accumulate = true;
    } while ((begin += band) < end);
  };
  // Bands are short enough for their rows of a and b to stay in cache between tiles.
  constexpr Index kSmallBand = 128, kLargeBand = 256;
  if (size > kSmallResult || a.rows <= kSmallBand) return add_rows(0, a.rows, kLargeBand, c);
  const Tensor total = parallel_sum(a.rows, product_cost(size), {size}, [&](Index begin, Index end, Real* part) {
    add_rows(begin, end, kSmallBand, {{part, b.columns}, true});
  });
  copy_rows({a.columns, b.columns}, {total.data(), b.columns}, c);
}

}  // namespace helixgrad
