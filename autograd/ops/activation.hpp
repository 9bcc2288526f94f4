// Functions of one tensor. They take it by value, and reuse its memory if the caller has no further use for it.
#pragma once

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

/// y = f(x), elementwise.
Variable apply(Unary function, Variable x);

inline Variable relu(Variable x) { return apply(Unary::kRelu, std::move(x)); }
inline Variable sigmoid(Variable x) { return apply(Unary::kSigmoid, std::move(x)); }
inline Variable tanh(Variable x) { return apply(Unary::kTanh, std::move(x)); }
inline Variable exp(Variable x) { return apply(Unary::kExp, std::move(x)); }
inline Variable log(Variable x) { return apply(Unary::kLog, std::move(x)); }
inline Variable sqrt(Variable x) { return apply(Unary::kSqrt, std::move(x)); }

/// exp(x) / Σ exp(x) along the last axis.
Variable softmax(Variable x);

/// Zeroes each value with probability `rate`, and scales the others to keep the mean. `key` fixes which.
Variable dropout(Variable x, Real rate, std::uint64_t key);

}  // namespace helixgrad
