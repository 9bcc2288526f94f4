#pragma once

#include <helixgrad/autograd/tape.hpp>

namespace helixgrad {

/// Parallel CBAM's last step, (x by_channel) (x by_pixel), in one pass over images x [batch, height, width,
/// channels], for by_channel [batch, 1, 1, channels] and by_pixel [batch, height, width, 1].
Variable gate_twice(const Variable& x, const Variable& by_channel, const Variable& by_pixel);

}  // namespace helixgrad
