#pragma once

#include <map>
#include <utility>

#include <helixgrad/autograd/tape.hpp>
#include <helixgrad/engine/function_ref.hpp>
#include <helixgrad/engine/matmul.hpp>

namespace helixgrad {

/// The precision of this thread's dense and GRU products, forwards and later backwards. Set it with a Scoped.
/// Convolutions and distances always use float32.
inline thread_local Precision product_precision = Precision::kFloat32;

/// Weights in the layout that the product kernel reads, kept for as long as they do not change. Training packs
/// weights at every step; prediction fills one of these once, and then any number of threads read it.
class PackedWeights {
 public:
  PackedWeights() = default;

  /// Keeps whatever the ops in `forward` pack.
  explicit PackedWeights(FunctionRef<void()> forward) {
    const Scoped fill(filling_, this);
    forward();
  }

  /// Ops on this thread find their weights here until the result goes out of scope.
  [[nodiscard]] Scoped<const PackedWeights*> use() const { return {in_use_, this}; }

  /// For ops: piece number `piece` of `weight`, from the store in use or else from make().
  static Panels find(const Variable& weight, int piece, FunctionRef<Panels()> make) {
    const Key key{weight.node().get(), piece};
    if (filling_ != nullptr && weight.is_leaf()) return filling_->panels_[key] = make();
    if (in_use_ != nullptr) {
      if (const auto found = in_use_->panels_.find(key); found != in_use_->panels_.end()) return found->second;
    }
    return make();
  }

  /// The whole of `weight` as a matrix, for one product with `rows` rows.
  static Panels find(const Variable& weight, Index rows) {
    return find(weight, 0, [&] {
      return filling_ != nullptr ? pack(weight.value(), product_precision)
                                 : panels_of(weight.value(), rows, product_precision);
    });
  }

 private:
  using Key = std::pair<const Node*, int>;

  static inline thread_local PackedWeights* filling_ = nullptr;
  static inline thread_local const PackedWeights* in_use_ = nullptr;

  std::map<Key, Panels> panels_;
};

}  // namespace helixgrad
