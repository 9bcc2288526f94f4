// Elementwise arithmetic, with NumPy's broadcasting.
#pragma once

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

Variable operator+(const Variable& a, const Variable& b);
Variable operator-(const Variable& a, const Variable& b);
Variable operator*(const Variable& a, const Variable& b);
Variable operator/(const Variable& a, const Variable& b);

inline Variable operator+(const Variable& a, Real b) { return a + Tensor::scalar(b); }
inline Variable operator-(const Variable& a, Real b) { return a - Tensor::scalar(b); }
inline Variable operator*(const Variable& a, Real b) { return a * Tensor::scalar(b); }
inline Variable operator/(const Variable& a, Real b) { return a / Tensor::scalar(b); }
inline Variable operator+(Real a, const Variable& b) { return Tensor::scalar(a) + b; }
inline Variable operator-(Real a, const Variable& b) { return Tensor::scalar(a) - b; }
inline Variable operator*(Real a, const Variable& b) { return Tensor::scalar(a) * b; }
inline Variable operator/(Real a, const Variable& b) { return Tensor::scalar(a) / b; }
inline Variable operator-(const Variable& a) { return a * Real{-1}; }

}  // namespace helixgrad
