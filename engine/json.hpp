// Private to the library's sources, so that its users need no JSON library.
#pragma once

#include <string_view>

#include <nlohmann/json.hpp>

#include <helixgrad/engine/error.hpp>

namespace helixgrad {

/// Parses JSON from a file that may be hostile. Copying or printing a deeply nested value would overflow the stack.
inline nlohmann::json parse_json(std::string_view text) {
  constexpr int kDeepest = 12;
  return nlohmann::json::parse(text, [](int depth, auto /*event*/, auto& /*value*/) {
    if (depth > kDeepest) fail("its JSON is nested too deeply");
    return true;
  });
}

}  // namespace helixgrad
