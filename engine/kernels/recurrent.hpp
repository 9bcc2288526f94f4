// The elementwise part of a GRU step. Gradients overwrite the values that they belong to, which are not needed again.
#pragma once

#include <helixgrad/engine/kernels/functions.hpp>

namespace helixgrad::HELIXGRAD_LEVEL {

/// n = tanh(n + r q), without the second term if the reset came before; state = (1 - z) n + z previous.
inline void gru_state(const GruStep& step, Rows state) {
  for_rows(step.extent, [=, s = step](Index i, auto at) {
    Real *r = s.gates[i], *z = r + s.extent.columns, *n = z + s.extent.columns;
    const Vec candidate = tanh(s.reset_after ? madd(at.load(r), at.load(s.reset[i]), at.load(n)) : at.load(n));
    at.store(n, candidate);
    at.store(state[i], madd(at.load(z), at.load(s.previous[i]) - candidate, candidate));
  });
}

/// From dh = d_state + carry: the gradients of z and n before their activations, and carry = dh z.
/// If the reset comes after, also those of r and q.
inline void gru_state_gradient(const GruStep& step, Rows d_state, Rows carry) {
  for_rows(step.extent, [=, s = step](Index i, auto at) {
    Real *r = s.gates[i], *z = r + s.extent.columns, *n = z + s.extent.columns;
    const Vec dh = at.load(d_state[i]) + at.load(carry[i]);
    const Vec reset = at.load(r), update = at.load(z), candidate = at.load(n);
    const Vec dn = dh * (1 - update) * (1 - candidate * candidate);
    at.store(n, dn);
    at.store(z, dh * (at.load(s.previous[i]) - candidate) * update * (1 - update));
    at.store(carry[i], dh * update);
    if (!s.reset_after) return;
    at.store(r, dn * at.load(s.reset[i]) * reset * (1 - reset));
    at.store(s.reset[i], dn * reset);
  });
}

/// If the reset comes before, q = r previous: the gradient of r before its activation, and carry += dq r.
inline void gru_reset_gradient(const GruStep& step, Rows d_reset, Rows carry) {
  for_rows(step.extent, [=, s = step](Index i, auto at) {
    const Vec reset = at.load(s.gates[i]), dq = at.load(d_reset[i]);
    at.store(s.gates[i], dq * at.load(s.previous[i]) * reset * (1 - reset));
    at.store(carry[i], madd(dq, reset, at.load(carry[i])));
  });
}

}  // namespace helixgrad::HELIXGRAD_LEVEL
