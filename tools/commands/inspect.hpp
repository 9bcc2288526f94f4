#pragma once

#include <helixgrad/tools/commands/common.hpp>

namespace helixgrad::tools {

/// Prints a model's layers, their shapes, and how it was trained.
void inspect(const Common& common);

}  // namespace helixgrad::tools
